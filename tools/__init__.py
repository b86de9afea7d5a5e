"""What developers run from a clone, as `python -m tools.FOLDER.NAME`. None of it is shipped."""

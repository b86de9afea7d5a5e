"""Rules and bitbases for the endgames that material misjudges."""

"""Programs that write the generated files in the packages."""

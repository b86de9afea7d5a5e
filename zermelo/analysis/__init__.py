"""The best lines in one position, and the reasons for its score."""

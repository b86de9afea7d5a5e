"""The best lines in a position and the reasons for its score, and a table of scores for a file of positions."""

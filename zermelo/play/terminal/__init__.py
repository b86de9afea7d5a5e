"""A game in a terminal: what is drawn, what is typed, and the commands. The rules are in the package above."""

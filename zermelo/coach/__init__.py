"""The engine for people: a game in the terminal, an analysis with reasons, a review of their games."""

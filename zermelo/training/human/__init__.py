"""Rated games in, the model of people's moves out."""

"""Four games to search. Each is a class with the members of `zermelo.textbook.game.Game`."""

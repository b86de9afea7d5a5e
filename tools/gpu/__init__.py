"""Trains the network on a graphics card, which plays the games and runs the teacher too."""

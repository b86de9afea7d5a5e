"""Moved to `zermelo.formats.pgn._san`."""

from zermelo.formats.pgn._san import play_words as play_words

"""Moved to `zermelo.formats.pgn`."""

from zermelo.formats.pgn import GameText as GameText
from zermelo.formats.pgn import TokenType as TokenType

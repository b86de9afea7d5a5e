"""Moved to `zermelo.formats.pgn`."""

from zermelo.formats.pgn import GameLog as GameLog
from zermelo.formats.pgn import game_text as game_text
from zermelo.formats.pgn import tag_value as tag_value

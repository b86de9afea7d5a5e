"""Moved to `zermelo.formats.pgn.main_line`."""

from zermelo.formats.pgn.main_line import main_line as main_line

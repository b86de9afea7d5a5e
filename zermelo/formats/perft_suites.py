"""Moved to `zermelo.formats.epd.perft`."""

from zermelo.formats.epd.perft import PerftCase as PerftCase
from zermelo.formats.epd.perft import read_perft_suite as read_perft_suite

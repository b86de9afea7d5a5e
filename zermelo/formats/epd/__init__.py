"""EPD: its lines, and the tactical and perft suites that are written in it."""

from zermelo.formats.epd.lines import parse_epd as parse_epd

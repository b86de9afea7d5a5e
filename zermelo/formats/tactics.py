"""Moved to `zermelo.formats.epd.tactics`."""

from zermelo.formats.epd.tactics import Problem as Problem
from zermelo.formats.epd.tactics import read_problems as read_problems

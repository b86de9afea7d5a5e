"""Moved to `zermelo.formats.pgn.comments`."""

from zermelo.formats.pgn.comments import CHESS_2 as CHESS_2
from zermelo.formats.pgn.comments import add_comment as add_comment
from zermelo.formats.pgn.comments import comments_of as comments_of
from zermelo.formats.pgn.comments import eval_comment as eval_comment
from zermelo.formats.pgn.comments import set_comments as set_comments
from zermelo.formats.pgn.comments import starting_comments_of as starting_comments_of

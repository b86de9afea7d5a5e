"""The fast reader of main lines, held to the forgiving one."""

import chess
import chess.pgn
from hypothesis import given, settings, strategies

from engine.board import Board
from tests.formats.games import boards
from zermelo.formats.moves import parse_move
from zermelo.formats.pgn import parse_game
from zermelo.formats.pgn._san import play_words
from zermelo.formats.pgn.main_line import main_line
from zermelo.formats.pgn.splitter import tokenize
from zermelo.formats.records import Skipped

standard_boards = boards.filter(lambda board: not board.chess960)


def ucis(moves):
    return [Board().move_text(move) for move in moves]


@settings(max_examples=8)
@given(standard_boards)
def test_any_word_that_the_fast_reader_takes_means_the_same_to_the_forgiving_one(board):
    words = {"O-O", "O-O-O"}
    for move in board.pseudo_legal_moves:
        file, rank, target = move.uci()[0], move.uci()[1], move.uci()[2:4]
        starts = [piece + origin for piece in ("", "B", "R", "K") for origin in ("", file, rank, file + rank)]
        words |= {start + capture + target + end for start in starts for capture in ("", "x") for end in ("", "=N")}
    for word in words:
        if played := play_words(Board(board.fen()), [word]):
            assert ucis(played) == [parse_move(board, word).uci()], word


@settings(max_examples=20)
@given(standard_boards)
def test_a_game_as_databases_write_it_needs_only_the_fast_reader(board):
    words = chess.Board().variation_san(board.move_stack).split()
    assert ucis(play_words(Board(), words)) == [move.uci() for move in board.move_stack]


WORDS = [
    "1.", "2.", "3.", "1...", "2...", "e4", "e5", "d4", "d5", "exd5", "2.Nf3", "Nc6!", "$1", "$1234", "--", "O-O",
    "0-0", "{a}", "{a{b}", "(", ")", "(=)", ";e6", "]", "1-0", "draw",
]  # fmt: skip


@settings(max_examples=200)
@given(strategies.sampled_from(["", "1. e4 e5", "e4 d5"]), strategies.lists(strategies.sampled_from(WORDS), max_size=4))
def test_both_readers_give_any_movetext_the_same_main_line(start, words):
    text = tokenize(" ".join([start, *words]))
    line, record = main_line(text), parse_game(text)
    if isinstance(record, Skipped):
        assert line == record
    else:
        expected = [move.uci() for move in record.game.mainline_moves()] + ["0000"]
        assert ucis(line.moves) == expected[: expected.index("0000")]

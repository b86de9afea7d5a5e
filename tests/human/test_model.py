import os
import random
import struct
import subprocess
import sys
import zlib
from operator import length_hint

import chess
import pytest

import zermelo
from engine.errors import InputError
from engine.files import PREFIX
from engine.human.file import CALIBRATION, FORMAT, UNCALIBRATED, read_model
from engine.human.loading import DEFAULT_PATH
from zermelo.api.people import human_moves_many

ITALIAN = "e4 e5 Nf3 Nc6 Bc4 Bc5 c3 Nf6 d4 exd4"


def after(moves):
    board = chess.Board()
    for san in moves.split():
        board.push_san(san)
    return board


def by_san(board, elo):
    return {board.san(move): chance for move, chance in zermelo.human_moves(board, elo).items()}


@pytest.mark.parametrize("chess960", [False, True])
def test_every_legal_move_gets_a_chance_and_they_add_up(chess960):
    rng = random.Random(14)
    for _ in range(3):
        board = chess.Board.from_chess960_pos(rng.randrange(960)) if chess960 else chess.Board()
        while board.ply() < 200 and not board.is_game_over():
            chances = zermelo.human_moves(board, rng.randint(1, 4000))
            assert set(chances) == set(board.legal_moves)
            assert sum(chances.values()) == pytest.approx(1)
            assert list(chances.values()) == sorted(chances.values(), reverse=True)
            for _ in range(5):  # Neighbouring positions are much alike. An odd step reaches both sides.
                if not board.is_game_over():
                    board.push(rng.choice(list(board.legal_moves)))


@pytest.mark.parametrize(
    ("fen", "count"),
    [
        ("R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1", 0),
        ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", 0),
        ("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1", 218),
        ("k7/pp6/qqqqqq2/QQQQQQ2/qqqqqq2/QQQQQQ2/6PP/7K w - - 99 9000", None),
    ],
)
def test_ends_and_extremes(fen, count):
    board = chess.Board(fen)
    assert len(zermelo.human_moves(board, 1500)) == (board.legal_moves.count() if count is None else count)


def test_people_open_with_the_centre_pawns_and_the_sicilian_comes_with_rating():
    assert list(by_san(chess.Board(), 1400))[:2] == ["e4", "d4"]
    weak, strong = by_san(after("e4"), 1000), by_san(after("e4"), 2200)
    assert weak["e5"] > 0.4 and strong["c5"] > 2 * weak["c5"]


@pytest.mark.parametrize(("moves", "habit"), [("e4 c5", "Nf3"), ("e4 e5", "Nf3"), ("d4 d5", "c4")])
def test_the_openings_are_played_by_heart(moves, habit):
    assert next(iter(by_san(after(moves), 2000))) == habit


def test_weaker_players_overlook_a_mate_more_often():
    board = after("e4 e5 Bc4 Nc6 Qh5")
    assert by_san(board, 800)["Nf6"] > 2 * by_san(board, 2200)["Nf6"]


def test_the_moves_before_count_even_behind_a_capture():
    board = after(ITALIAN)
    assert next(iter(by_san(board, 1500))) == "cxd4"
    assert by_san(board, 1500) != by_san(chess.Board(board.fen()), 1500)


def test_a_pass_in_the_game_is_no_obstacle():
    assert sum(by_san(after("e4 -- d4 --"), 1500).values()) == pytest.approx(1)


def test_ratings_reach_a_little_below_those_learnt_and_no_further():
    lowest, highest = read_model(DEFAULT_PATH).ratings
    board = after(ITALIAN)
    assert by_san(board, 1) == by_san(board, lowest - 400) != by_san(board, lowest)
    assert by_san(board, highest - 100) != by_san(board, highest) == by_san(board, 4000)


@pytest.mark.parametrize(
    ("elo", "error"), [("1500", TypeError), (None, TypeError), (0, ValueError), (float("nan"), ValueError)]
)
def test_what_is_no_rating_is_refused(elo, error):
    with pytest.raises(error, match="elo is a"):
        zermelo.human_moves(chess.Board(), elo)


def test_the_shipped_file_is_small_and_credits_its_games():
    assert os.path.getsize(DEFAULT_PATH) <= 4_000_000
    assert "Lichess" in read_model(DEFAULT_PATH).credit


@pytest.fixture
def version_1(tmp_path):
    _, fields, body = FORMAT.read(DEFAULT_PATH)
    path = tmp_path / "old.human"
    path.write_bytes(FORMAT.encode(fields, bytes(body[CALIBRATION.size :]), version=1))
    return path


def test_a_file_of_version_1_opens_whole_without_a_calibration(version_1):
    assert read_model(version_1) == read_model(DEFAULT_PATH)._replace(calibration=UNCALIBRATED)


@pytest.mark.parametrize("mirrored", [False, True])
def test_the_calibration_makes_a_deep_blunder_rarer_for_a_strong_player(version_1, mirrored):
    # The Blackburne Shilling trap: Nxf7 forks queen and rook, and loses to Qxg2.
    board, bait = after("e4 e5 Nf3 Nc6 Bc4 Nd4 Nxe5 Qg5"), chess.Move.from_uci("e5f7")
    if mirrored:
        board, bait = board.mirror(), chess.Move.from_uci("e4f2")
    assert zermelo.human_moves(board, 2200)[bait] < 0.8 * zermelo.human_moves(board, 2200, model=version_1)[bait]


def test_many_boards_are_read_lazily_and_answered_in_order():
    boards = [after(ITALIAN), chess.Board(), after("f3 e5 g4 Qh4"), after(ITALIAN)]
    source = iter(boards)
    found = human_moves_many(source, 1400)
    assert length_hint(source) == 4
    first = next(found)
    assert length_hint(source) == 3
    assert [first, *found] == [zermelo.human_moves(board, 1400) for board in boards]


def test_many_boards_refuse_bad_arguments_before_the_first_is_read():
    with pytest.raises(ValueError, match="elo is a"):
        human_moves_many([], 0)
    with pytest.raises(TypeError, match="many boards"):
        human_moves_many(chess.Board(), 1500)


def resealed(data):
    return data[: PREFIX.size - 4] + struct.pack("<I", zlib.crc32(data[PREFIX.size :])) + data[PREFIX.size :]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "empty"),
        (lambda data: b"1. e4 e5 2. Nf3 Nc6 *", "not a model of people"),
        (lambda data: data[:8] + b"\x09" + data[9:], "format version 9"),
        (lambda data: data[:-1], "cut short"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "checksum"),
        (lambda data: resealed(data[:-64]), "does not describe"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, spoil, cause):
    path = tmp_path / "bad.human"
    path.write_bytes(spoil(read_model(DEFAULT_PATH).encode()))
    with pytest.raises(InputError, match=rf"bad\.human: .*{cause}"):
        zermelo.human_moves(chess.Board(), 1500, model=path)


def test_it_loads_only_when_asked_for_and_needs_no_numpy():
    script = """
import sys
from engine.searcher import Searcher
searcher = Searcher()
assert "engine.human._model" not in sys.modules
searcher.set_option("UCI_LimitStrength", True)
assert "engine.human._model" in sys.modules and not {"numpy", "chess"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)

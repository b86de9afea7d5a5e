import random

import chess
import pytest

from engine.board import MAX_GAME_PLIES
from tests.uci.client import notices, played

LOST_KNIGHT = "6k1/8/8/8/8/8/q7/6NK w - - 0 1"
SHUFFLE = "g1f3 g8f6 f3g1 f6g8 "


def fen_of(zermelo, position):
    return next(line[5:] for line in zermelo.ask(f"position {position}", "d") if line.startswith("Fen: "))


@pytest.mark.parametrize(
    ("fen", "score"), [("R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1", "mate 0"), ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "cp 0")]
)
def test_a_finished_game_gets_its_score_and_no_move(zermelo, fen, score):
    assert zermelo.search("depth 3", fen).lines == [f"info depth 0 score {score}", "bestmove (none)"]


def test_mate_beats_the_fifty_move_rule(zermelo):
    answer = zermelo.search("depth 6", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80")
    assert (answer.move, answer.best["score"]) == ("a1a8", "mate 1")


def test_the_fifty_move_counter_decides_whether_there_is_time_to_mate(zermelo):
    for counter, score in [(99, "cp 0"), (0, "mate 2"), (120, "cp 0"), (99, "cp 0"), (97, "mate 2"), (98, "cp 0")]:
        answer = zermelo.search("depth 8", f"k7/8/2K5/8/8/8/8/7R w - - {counter} 80")
        assert (counter, answer.best["score"]) == (counter, score)
        assert answer.move != "(none)"


def test_only_a_third_occurrence_is_a_draw(zermelo):
    second = zermelo.search("depth 6 searchmoves h8g8", played("g1f3 g8h8 f3g1", LOST_KNIGHT))
    assert int(second.best["score"].split()[1]) > 0
    third = zermelo.search("depth 6 searchmoves h8g8", played("g1f3 g8h8 f3g1 h8g8 g1f3 g8h8 f3g1", LOST_KNIGHT))
    assert third.best.group("score", "pv") == ("cp 0", "h8g8")


def test_an_en_passant_square_with_no_legal_capture_counts_as_none(zermelo):
    pinned = "4r1k1/8/8/3pP3/8/8/q7/4K1N1 w - d6 0 1"
    assert f"Nodes searched: {chess.Board(pinned).legal_moves.count()}" in perft(zermelo, pinned, 1)
    moves = "g1f3 g8h8 f3g1 h8g8 g1f3 g8h8 f3g1"
    zermelo.send(f"position fen {pinned} moves {moves}", "go depth 4 searchmoves h8g8")
    assert zermelo.answer(played(moves, pinned)).best["score"] == "cp 0"


def perft(zermelo, fen, depth):
    zermelo.send(f"position fen {fen}", f"go perft {depth}")
    return zermelo.until("Nodes searched") + zermelo.ask()


def test_impossible_castling_rights_are_dropped_with_a_reason(zermelo):
    zermelo.send("position fen 4k3/8/8/8/8/8/4P3/4K3 w KQkq - 0 1", "go depth 4")
    answer = zermelo.answer(chess.Board("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"))
    assert "castling" in answer.notices
    assert answer.move != "(none)"


@pytest.mark.parametrize("counters", ["", "0"])
def test_a_fen_may_lack_its_counters(zermelo, counters):
    fen = "4k3/8/8/8/8/8/4P3/4K3 w - -"
    assert fen_of(zermelo, f"fen {fen} {counters} moves e2e3 e8d8") == played("e2e3 e8d8", fen).fen()


def test_a_bad_position_gives_no_move_until_the_next_good_one(zermelo):
    for position, cause in [
        ("fen 8/8/8/8/8/8/8/4K3 w - - 0 1", "no king"),
        ("fen 4k2k/8/8/8/8/8/8/4K3 w - - 0 1", "2 kings"),
        ("fen P3k3/8/8/8/8/8/8/4K3 w - - 0 1", "pawn"),
        ("fen 4k3/8/8/8/8/8/8/p3K3 w - - 0 1", "pawn"),
        ("fen 4k3/4R3/8/8/8/8/8/4K3 w - - 0 1", "check"),
        ("fen 4k3/8/8/8/8/N7/NNNNNNNN/NNNNKNNN w - - 0 1", "16"),
        ("fen 4k3/8/8 w - - 0 1", "ranks"),
        ("fen", "FEN"),
        ("startpos moves e2e4 e7e5 e1e3 d7d5", "move 3 of the list, 'e1e3'"),
        ("startpos moves e4", "e4"),
        ("startpos moves e2e4 f7f6 d1h5 0000", "cannot pass"),
        ("startpos e2e4", "moves"),
        ("", "startpos"),
    ]:
        assert cause in notices(zermelo.ask(f"position {position}"))
        zermelo.send("go depth 1", "ucinewgame", "go movetime 1")
        for answer in (zermelo.answer(), zermelo.answer()):
            assert (answer.move, answer.infos) == ("(none)", [])
            assert cause in answer.notices
        assert cause in notices(zermelo.ask("d"))
        assert zermelo.search("depth 1").move != "(none)"


@pytest.mark.parametrize("pieces", ["nnnnknnn/nnnnnnnn/8/8/8/8/BBBBBBBB/BBBBKBBB", "4k3/8/8/8/8/PPPPPPP1/PPPPPPPP/4K3"])
def test_sixteen_pieces_of_any_kind_are_accepted(zermelo, pieces):
    assert zermelo.search("nodes 20000", f"{pieces} w - - 0 1").move != "(none)"


def test_a_very_long_game_is_accepted_up_to_the_stated_limit(zermelo):
    zermelo.send(f"position startpos moves {SHUFFLE * 3000} e2e4", "go depth 5")
    assert zermelo.answer(played("e2e4")).move != "(none)"
    assert fen_of(zermelo, f"startpos moves {SHUFFLE * (MAX_GAME_PLIES // 4)}").endswith(f" {MAX_GAME_PLIES // 2 + 1}")
    too_long = f"position startpos moves {SHUFFLE * (MAX_GAME_PLIES // 4)} e2e4"
    assert f"longer than {MAX_GAME_PLIES}" in notices(zermelo.ask(too_long))


@pytest.mark.parametrize(("chess960", "written"), [("false", "e1g1"), ("true", "e1h1")])
@pytest.mark.parametrize("typed", ["e1g1", "e1h1"])
def test_castling_is_read_either_way_and_written_as_the_variant_has_it(zermelo, chess960, written, typed):
    fen = "4k3/8/8/8/8/8/8/4K2R w K - 0 1"
    zermelo.set("UCI_Chess960", chess960)
    assert fen_of(zermelo, f"fen {fen} moves {typed}") == "4k3/8/8/8/8/8/8/5RK1 b - - 1 1"
    assert zermelo.search(f"depth 2 searchmoves {typed}", chess.Board(fen, chess960=chess960 == "true")).move == written


@pytest.mark.parametrize(("rights", "castling"), [("B", "e1b1"), ("Q", None), ("A", None)])
def test_chess960_castles_with_the_rook_that_the_fen_names(zermelo, rights, castling):
    zermelo.set("UCI_Chess960", "true")
    said = perft(zermelo, f"4k3/8/8/8/8/8/8/RR2K3 w {rights} - 0 1", 1)
    assert [line[:4] for line in said if line[:4] in ("e1a1", "e1b1")] == ([castling] if castling else [])


def test_the_position_is_read_again_when_the_variant_changes(zermelo):
    zermelo.ask("position fen 4k3/8/8/8/8/8/8/RR2K3 w B - 0 1", "setoption name UCI_Chess960 value true")
    zermelo.send("go depth 1 searchmoves e1b1")
    assert zermelo.until("bestmove")[-1] == "bestmove e1b1"


def test_the_sides_may_have_different_set_ups(zermelo):
    board = chess.Board("1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/R1K2R2 w FAgb - 0 1", chess960=True)
    zermelo.set("UCI_Chess960", "true")
    for move in ("c1f1", "e8b8"):
        assert zermelo.search(f"depth 5 searchmoves {move}", board).move == move
        board.push_uci(move)
    assert fen_of(zermelo, f"fen {board.root().fen()} moves c1f1 e8b8") == board.fen()


def test_a_null_move_passes_the_turn(zermelo):
    assert fen_of(zermelo, "startpos moves e2e4 0000").split()[1] == "w"


def test_multipv_above_the_number_of_moves_gives_each_once_and_in_order(zermelo):
    zermelo.set("MultiPV", 50)
    infos = zermelo.search("depth 4").infos
    assert [info.group("depth", "rank") for info in infos] == [
        (str(depth), str(rank)) for depth in range(1, 5) for rank in range(1, 21)
    ]
    assert {info["pv"][:4] for info in infos[-20:]} == {move.uci() for move in chess.Board().legal_moves}
    scores = [int(info["score"].split()[1]) for info in infos[-20:]]
    assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize(("threads", "lines"), [(1, 1), (3, 1), (2, 3)])
@pytest.mark.parametrize(
    "fen", ["8/8/8/4k3/8/8/8/R3K3 w - - 0 1", "8/5pk1/6p1/8/4Q3/6P1/q4PK1/8 w - - 70 60", chess.STARTING_FEN]
)
def test_every_line_of_a_game_is_legal_and_every_mate_whole(zermelo, fen, threads, lines):
    zermelo.set("Threads", threads)
    zermelo.set("MultiPV", lines)
    board, nodes = chess.Board(fen), random.Random(1)
    while not board.is_game_over(claim_draw=True) and len(board.move_stack) < 40:
        board.push_uci(zermelo.search(f"nodes {nodes.randrange(20_000)}", board).move)
    assert len(board.move_stack) > 2

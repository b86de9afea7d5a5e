"""What a review finds by further search, through `zermelo.review`, for both colours."""

import json
import re
from dataclasses import asdict

import chess
import chess.pgn
import pytest
from chess.engine import Limit

import zermelo
from tests.display.games import SCHOLARS_MATE, board_after
from tests.game_review.test_endings import both_colours, played
from zermelo.game_review.batch import review_game
from zermelo.game_review.evaluation import GameAnalysis
from zermelo.game_review.report import ReviewedGame
from zermelo.game_review.summary import summary

QUICK = Limit(nodes=2000)
FORK = "r3k3/pp5p/8/3N4/8/8/PP5P/4K3 w - - 0 1"


def game_of(movetext, fen=chess.STARTING_FEN, colour=chess.WHITE, **tags):
    game = chess.pgn.Game.from_board(played(colour, movetext, fen))
    game.headers.update(tags)
    return game


def for_colour(colour, text):
    """The squares in a text, as they are in the mirror image."""
    return text if colour else re.sub(r"(?<=[a-h])[1-8]", lambda rank: str(9 - int(rank[0])), text)


@both_colours
@pytest.mark.parametrize(
    ("fen", "move", "words", "start"),
    [
        ("8/4Q2p/p5pk/1p2p3/6P1/5B2/3q1PK1/2q5 w", "g5+", "^Throws away a perpetual check", "Q"),
        ("8/4k1p1/2p5/p1P1P2P/PpB1P3/4K3/1P6/1b6 w", "Kd4", "^Allows Bc2", "Kd4 Bc2"),
        ("r1bqr1k1/pp1nppbp/2p2np1/3p4/2PP4/1P3NP1/P2NPPBP/R1BQ1RK1 w", "Ne5", "winning a pawn", "Ne5 Nxe5"),
        ("r2qr3/pp1b2k1/2p3p1/3pp3/2PQ4/1P2PB2/P4P1P/R4RK1 w", "Qd3", "^Allows .*(attack|queen)", "Qd3"),
    ],
)
def test_the_reason_is_the_one_that_a_coach_gives(colour, fen, move, words, start):
    game = game_of(move, fen, colour)
    reason = zermelo.review(game).moves[0].reason
    assert re.search(for_colour(colour, words), reason.text)
    assert " ".join(reason.line).startswith(for_colour(colour, start))
    assert len(board_after(" ".join(reason.line), game.board().fen()).move_stack) == len(reason.line) > 1


@both_colours
@pytest.mark.parametrize(
    ("fen", "move", "text"),
    [
        (
            "3r2k1/5ppp/8/8/8/8/5PPP/4R1K1 w",
            "Re7",
            "Allows a back-rank mate in 2: the rook on e1 was guarding d1.",
        ),
        (
            "4k3/pp3ppp/8/8/3n4/8/PP3PPP/R3K3 w",
            "h3",
            "Allows Nc2+, forking king and rook, to win the exchange: that was already the threat.",
        ),
    ],
)
def test_a_reason_says_what_the_move_stopped_guarding_or_ignored(colour, fen, move, text):
    assert zermelo.review(game_of(move, fen, colour), QUICK).moves[0].reason.text == for_colour(colour, text)


@both_colours
def test_a_clear_answer_is_played_out_to_its_point(colour):
    (fault,) = review_game(game_of("h3", FORK, colour), QUICK).report.moves
    assert [move.uci() for move in fault.solution[::2]] == for_colour(colour, "d5c7 c7a8").split()
    assert len(fault.solution) == 3


@both_colours
def test_a_line_goes_on_to_its_point_past_a_second_good_move(colour):
    """Only b6 wins, and then White may as well prepare the pawn's run as make it."""
    game = game_of("bxa6", "8/7p/p2B4/1P4K1/k7/5P2/2b5/8 w", colour)
    (fault,) = review_game(game, Limit(nodes=20_000)).report.moves
    assert fault.solution[0].uci() == for_colour(colour, "b5b6")
    assert any(move.promotion for move in fault.solution[::2])


@both_colours
def test_a_piece_that_the_better_move_loses_too_is_not_the_reason(colour):
    game = game_of("Bb7", "8/R7/3k2p1/3Bpb1p/7P/5P1r/8/2K5 w", colour)
    (move,) = zermelo.review(game, Limit(nodes=20_000)).moves
    assert move.verdict in ("mistake", "blunder")
    assert not move.reason or for_colour(colour, "h4") not in move.reason.text


@both_colours
def test_a_fault_with_many_good_alternatives_has_no_solution(colour):
    (fault,) = review_game(game_of("Ra6", "4k3/1p3ppp/8/8/8/8/5PPP/R3K3 w", colour), QUICK).report.moves
    assert (fault.verdict, fault.solution) == ("blunder", ())


@both_colours
def test_an_only_move_is_marked_but_not_a_plain_capture(colour):
    game = game_of("Nc7+ Kd7 Nxa8", FORK, colour)
    assert [move.only_move for move in zermelo.review(game, QUICK).moves] == [True, False, False]
    assert "the only good move" in "".join(map(str, summary(review_game(game, QUICK), graph=False)))


@pytest.mark.parametrize("movetext", ["e4 e5 f4 exf4 Bc4", "e4 e5 Nf3 f5", "d4 e5", "e4 e5 d4 exd4 c3 dxc3 Bc4"])
def test_a_known_gambit_is_book_and_no_fault(movetext):
    moves = zermelo.review(game_of(movetext), QUICK).moves
    assert all(move.book and move.verdict in ("best", "good") and not move.reason for move in moves)


def test_the_fools_mate_has_a_name_and_is_still_a_blunder():
    move = zermelo.review(game_of("f3 e5 g4 Qh4#"), QUICK).moves[2]
    assert (move.book, move.verdict, move.reason.line) == (False, "blunder", ["g4", "Qh4#"])


def test_peers_go_by_the_tags_unless_a_rating_is_given():
    game, board = game_of(SCHOLARS_MATE, WhiteElo="2200", BlackElo="900?"), board_after("e4 e5 Bc4 Nc6 Qh5")
    for given, rating in ((None, 900), (2000, 2000)):
        moves = zermelo.review(game, QUICK, rating=given).moves
        chances, peers = zermelo.human_moves(board, rating), moves[5].peers
        assert (peers.rating, moves[0].peers) == (rating, None)
        assert peers.played == pytest.approx(chances[board.parse_san("Nf6")], abs=0.001)
        assert peers.best == pytest.approx(chances[board.parse_san(moves[5].better[0])], abs=0.001)


@pytest.mark.parametrize("tag", ["?", "", "0", "-5", "99999", "1500.5x"])
def test_a_tag_that_is_no_rating_gives_no_peers(tag):
    assert zermelo.review(game_of(SCHOLARS_MATE, BlackElo=tag), Limit(depth=2)).moves[5].peers is None


def test_a_stored_analysis_gives_the_same_review():
    game = game_of("h3 h6 Nc7+ Kd7 Nxa8", FORK)
    reviewed = review_game(game, QUICK)
    stored = json.loads(json.dumps(reviewed.report.analysis.as_json()))
    analysis = GameAnalysis.from_json(stored, game.board(), list(game.mainline_moves()))
    assert len(analysis.findings) >= 3
    assert ReviewedGame.of(game, analysis).report.moves == reviewed.report.moves
    stored["findings"]["0"]["solution"] = "a1a8"
    assert GameAnalysis.from_json(stored, game.board(), list(game.mainline_moves())) is None


def test_the_result_is_plain_data():
    review = zermelo.review(game_of(SCHOLARS_MATE), QUICK)
    assert json.loads(json.dumps(asdict(review))) == asdict(review)
    assert (review.opening.eco, review.black.blunders, review.moves[-1].score.mate) == ("C23", 1, 0)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"game": chess.Board()}, TypeError, "Game, not Board"),
        ({"limit": Limit()}, ValueError, "nodes, a depth or a time"),
        ({"limit": 1000}, TypeError, "not int"),
        ({"rating": 0}, ValueError, "rating"),
        ({"rating": "1500"}, ValueError, "rating"),
    ],
)
def test_bad_arguments_are_refused(arguments, error, words):
    with pytest.raises(error, match=words):
        zermelo.review(**{"game": game_of("e4"), **arguments})


@pytest.mark.parametrize(("date", "shown"), [("1997.??.15", "1997"), ("1997.05.??", "1997.05"), ("????.05.11", "")])
def test_a_date_ends_at_its_first_unknown_part(date, shown):
    assert review_game(game_of("", Date=date), QUICK).tag("Date") == shown

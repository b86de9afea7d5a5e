import chess
import pytest
from chess.engine import INFO_ALL, Limit, Opponent

import zermelo
from engine.board import Board
from engine.human.opponent import person_rating
from engine.searcher import Control, Request, Searcher

ANN = Opponent("Ann", None, 1000, False)
MIDDLEGAME = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 0 9"
WITHOUT_QUEEN = MIDDLEGAME.replace("R1BQ1RK1", "R1B2RK1")


@pytest.fixture
def engine():
    with zermelo.Engine() as engine:
        engine.configure({"Opponent Model": True})
        yield engine


class Scripted:
    """A person who answers one move with one reply, and any other move by stepping aside."""

    def __init__(self, fen, bait, reply, otherwise):
        board = Board(fen)
        board.push(board.parse_move(bait))
        self.key, self.reply, self.otherwise = board.key, reply, otherwise

    def chances(self, board, rating):
        wanted = self.reply if board.key == self.key else self.otherwise
        moves = board.legal_moves()
        moves.sort(key=lambda move: board.move_text(move) != wanted)
        return {move: float(move == moves[0]) for move in moves}


def choice_against(person, fen, root_moves, monkeypatch):
    monkeypatch.setattr(Searcher, "people", person)
    searcher, board = Searcher(), Board(fen)
    searcher.set_option("Opponent Model", True)
    searcher.set_option("UCI_Opponent", "none 1200 human Ann")
    moves = [board.parse_move(move) for move in root_moves]
    (line,) = searcher.search(Request(board, Control(), depth=7, root_moves=moves))
    return board.move_text(line.moves[0]), line


@pytest.mark.parametrize(
    ("description", "rating"),
    [
        ("none 1400 human Ann Smith", 1400),
        ("GM 2800 human Gary Kasparov", 2800),
        ("none 1400 HUMAN computer 99", 1400),
        ("1400", 1400),
        ("none none human 1400", None),
        ("none 2400 computer Shredder", None),
        ("none -5 human Ann", None),
        ("", None),
    ],
)
def test_the_rating_of_a_person_is_read(description, rating):
    assert person_rating(description) == rating


@pytest.mark.parametrize("bait", ["a2a3", "b2b3"])
def test_when_lost_it_plays_for_the_mistake_and_reports_the_true_score(bait, monkeypatch):
    # If the rook leaves the back rank, Re8 is mate.
    fen = "3r2k1/p4ppp/1pn5/8/8/7P/PP3PP1/4R1K1 w - - 0 30"
    move, line = choice_against(Scripted(fen, bait, "d8d2", "h7h6"), fen, ["a2a3", "b2b3"], monkeypatch)
    assert move == bait and line.centipawns < -100


@pytest.mark.parametrize("extra_knight", ["N", "1"])
def test_when_winning_or_even_it_gives_up_no_rook_for_a_hope(extra_knight, monkeypatch):
    fen = f"3r2k1/pp3ppp/8/8/8/2{extra_knight}4P/PP3PP1/4R1K1 w - - 0 30".replace("214P", "7P")
    move, _ = choice_against(Scripted(fen, "e1e8", "a7a6", "h7h6"), fen, ["a2a3", "e1e8"], monkeypatch)
    assert move == "a2a3"


def test_a_won_position_is_played_by_minimax(engine):
    board = chess.Board("r1b2k1r/ppp1bppp/8/1B1Q4/5q2/2P5/PPP2PPP/R3R1K1 w - - 1 1")
    played = engine.play(board, Limit(depth=12), opponent=ANN, info=INFO_ALL)
    assert board.san(played.move) == "Qd8+" and played.info["score"].relative.mate() == 2


@pytest.mark.parametrize(
    ("opponent", "used"),
    [
        (ANN, True),
        (None, True),
        (Opponent("Bot", None, 1000, True), False),
        (Opponent("Ann", None, None, False), True),
    ],
)
def test_it_is_used_against_anyone_but_a_computer(engine, opponent, used):
    board, limit = chess.Board(WITHOUT_QUEEN), Limit(depth=6)
    with zermelo.Engine() as plain:
        nodes = plain.play(board, limit, info=INFO_ALL).info["nodes"]
    assert (engine.play(board, limit, opponent=opponent, info=INFO_ALL).info["nodes"] != nodes) == used


@pytest.mark.parametrize("nodes", [1, 300, 5000, 40_000])
def test_all_its_searches_share_a_limit_of_nodes(engine, nodes):
    engine.send_opponent_information(opponent=ANN)
    board = chess.Board(WITHOUT_QUEEN)
    played = engine.play(board, Limit(nodes=nodes), info=INFO_ALL)
    assert played.move in board.legal_moves and nodes / 2 <= played.info["nodes"] <= nodes + 2000


@pytest.mark.parametrize("limit", [Limit(time=0.02), Limit(white_clock=0.001), Limit(white_clock=1), Limit(depth=1)])
def test_it_moves_under_any_limit_and_can_be_stopped_while_pondering(engine, limit):
    board = chess.Board(WITHOUT_QUEEN)
    assert engine.play(board, limit, opponent=ANN, ponder=True).move in board.legal_moves
    engine.ping()


def test_with_no_time_left_it_searches_no_more_than_the_plain_search(engine):
    board, limit = chess.Board(WITHOUT_QUEEN), Limit(white_clock=0.001)
    with zermelo.Engine() as plain:
        nodes = plain.play(board, limit, info=INFO_ALL).info["nodes"]
    assert engine.play(board, limit, opponent=ANN, info=INFO_ALL).info["nodes"] == nodes


@pytest.mark.parametrize("colour", chess.COLORS)
@pytest.mark.parametrize("limit", [Limit(nodes=10_000), Limit(depth=8)])
def test_far_behind_it_keeps_its_last_piece(engine, colour, limit):
    board = chess.Board("3r2k1/pp2qppp/2p5/8/8/2P4P/PP3PP1/3R2K1 w - - 0 20")
    board = board if colour == chess.WHITE else board.mirror()
    assert not board.is_capture(engine.play(board, limit, opponent=ANN).move)


@pytest.mark.parametrize("limit", [Limit(nodes=10_000), Limit(depth=8)])
def test_the_score_that_it_reports_leaves_out_the_worth_of_kept_pieces(engine, limit):
    board = chess.Board(WITHOUT_QUEEN)
    played = engine.play(board, limit, opponent=ANN, info=INFO_ALL)
    with zermelo.Engine() as plain:
        truth = plain.analyse(board, Limit(depth=8), root_moves=[played.move])["score"].relative.score()
    assert played.info["score"].relative.score() == pytest.approx(truth, rel=0.2)


def test_the_worth_of_kept_pieces_does_not_leak_into_the_plain_search():
    searcher = Searcher()

    def score(piece_bonus):
        return searcher.search(Request(Board(MIDDLEGAME), Control(), depth=8, piece_bonus=piece_bonus))[0].centipawns

    white_keeps, black_keeps, plain = score(40), score(-40), score(0)
    assert black_keeps < -200 and white_keeps > 200 and abs(plain) < 80

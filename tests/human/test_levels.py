import itertools

import chess
import pytest
from chess.engine import INFO_ALL, Limit

import zermelo
from engine.human.levels import HIGHEST_ELO, LOWEST_ELO, MOST_MOVES_CHECKED, level_at

MIDDLEGAME = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 0 9"


def at_level(elo, **options):
    engine = zermelo.Engine()
    engine.configure({"UCI_LimitStrength": True, "UCI_Elo": elo, **options})
    return engine


def played_out(board, white, black):
    game = object()
    while not (board.is_game_over() or board.halfmove_clock >= 100 or board.is_repetition()):
        engine, limit = white if board.turn else black
        move = engine.play(board, limit, game=game).move
        assert move in board.legal_moves
        board.push(move)
    return board


def test_a_higher_rating_never_sees_less_or_errs_more():
    levels = [level_at(elo) for elo in range(LOWEST_ELO, HIGHEST_ELO + 1, 10)]
    for low, high in itertools.pairwise(levels):
        assert low.nodes <= high.nodes and low.loss_weight <= high.loss_weight and low.temperature >= high.temperature


@pytest.mark.parametrize(("strong", "weak"), [(1200, 400), (1800, 1200)])
def test_a_far_higher_level_wins_most_games(strong, weak):
    with at_level(strong) as first, at_level(weak) as second:
        sides = (first, Limit()), (second, Limit())
        results = [
            played_out(chess.Board(), *sides[::turn]).result() == won for turn, won in [(1, "1-0"), (-1, "0-1")] * 5
        ]
    assert sum(results) >= 7


@pytest.mark.parametrize("elo", [1200, 1600, 2000])
@pytest.mark.parametrize("fen", ["8/8/8/4k3/8/8/8/R3K3 w - - 0 1", "7K/8/8/8/3k4/8/8/6R1 w - - 0 1"])
def test_from_1200_it_mates_with_a_rook(elo, fen):
    with at_level(elo) as attacker, zermelo.Engine() as defender:
        assert played_out(chess.Board(fen), (attacker, Limit()), (defender, Limit(nodes=10_000))).is_checkmate()


def test_slips_are_tempting_moves_and_grow_rarer_with_the_rating():
    # Qxb7 looks like a free pawn, and leaves the back rank to Re1 mate.
    board = chess.Board("4r1k1/pp3ppp/8/8/1Q6/8/5PPP/6K1 w - - 0 30")
    greedy = {}
    for elo in (400, 1200, 2000):
        with at_level(elo) as engine:
            moves = [engine.play(board, Limit(), game=number).move.uci() for number in range(60)]
        greedy[elo] = moves.count("b4b7")
    assert greedy[400] > greedy[1200] > greedy[2000] == 0


def test_the_weakest_level_takes_a_free_queen_and_promotes_to_one():
    with at_level(400) as engine:
        for fen, move in [
            ("4k3/p7/8/3q4/8/2N5/P7/4K3 w - - 0 30", "c3d5"),
            ("8/1P4kp/8/8/8/8/8/K7 w - - 0 50", "b7b8q"),
        ]:
            assert {engine.play(chess.Board(fen), Limit()).move.uci() for _ in range(40)} == {move}


@pytest.mark.parametrize("elo", [700, 2200])
def test_neither_options_nor_a_generous_limit_change_a_level(elo):
    games = []
    for limit, options in [(Limit(), {}), (Limit(depth=99, nodes=10**9), {"Threads": 2, "Hash": 1, "Use NNUE": False})]:
        with at_level(elo, **options) as engine:
            board = chess.Board(MIDDLEGAME)
            for _ in range(12):
                board.push(engine.play(board, limit, ponder=True).move)
        games.append(board.move_stack)
    assert games[0] == games[1]


def test_more_time_buys_no_more_thought_and_a_flag_about_to_fall_cuts_it_short():
    with at_level(HIGHEST_ELO) as engine:
        calm, hurried = (
            engine.play(chess.Board(MIDDLEGAME), limit, info=INFO_ALL).info["nodes"]
            for limit in (Limit(time=3600), Limit(white_clock=0.005))
        )
    assert level_at(HIGHEST_ELO).nodes <= calm <= (1 + MOST_MOVES_CHECKED) * level_at(HIGHEST_ELO).nodes
    assert hurried < 5000


def test_a_level_keeps_to_root_moves_and_has_no_move_when_mated():
    among = [chess.Move.from_uci("h2h4"), chess.Move.from_uci("a2a4")]
    with at_level(400) as engine:
        assert all(engine.play(chess.Board(), Limit(), root_moves=among).move in among for _ in range(20))
        assert engine.play(chess.Board("R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1"), Limit()).move is None


def test_analysis_stays_at_full_strength():
    with at_level(400) as engine:
        assert engine.analyse(chess.Board(MIDDLEGAME), Limit(depth=8))["depth"] == 8

import itertools

import chess
import pytest
from chess.engine import INFO_ALL, Limit

import zermelo
from engine.board import Board
from engine.human.levels import (
    FULL_SKILL,
    HIGHEST_ELO,
    LOWEST_ELO,
    MOST_MOVES_CHECKED,
    LimitedPlayer,
    elo_of_skill,
    level_at,
)
from engine.human.pace import thinking_seconds
from engine.human.technique import BASIC_MATES, BISHOP_AND_KNIGHT, ROOK_MATE
from engine.searcher import Control, Request, Searcher

MIDDLEGAME = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 0 9"
ROOK_ENDING = "8/8/8/4k3/8/8/8/R3K3 w - - 0 1"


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


def mates(fen, elo, games):
    """How many of so many games the level wins against the engine's defence."""
    with at_level(elo) as attacker, zermelo.Engine() as defender:
        sides = [(attacker, Limit()), (defender, Limit(nodes=500))][:: 1 if chess.Board(fen).turn else -1]
        return sum(played_out(chess.Board(fen), *sides).is_checkmate() for _ in range(games))


@pytest.mark.parametrize("elo", [2000, 2800])
@pytest.mark.parametrize("fen", [ROOK_ENDING, "7K/8/8/8/3k4/8/8/6R1 w - - 0 1", "6r1/8/8/3K4/8/8/8/7k b - - 0 1"])
def test_a_strong_level_mates_with_a_rook(elo, fen):
    assert mates(fen, elo, 3) >= 2


def test_skill_with_a_rook_grows_with_the_rating():
    beginner, casual, club = (mates(ROOK_ENDING, elo, 12) for elo in (600, 1300, 1800))
    assert beginner <= 3 and beginner < casual and club >= 9


def test_bishop_and_knight_are_beyond_a_casual_player_and_not_a_master():
    fen = "8/8/8/4k3/8/8/8/1NB1K3 w - - 0 1"
    assert (mates(fen, 1200, 2), mates(fen, 2800, 1)) == (0, 1)


@pytest.mark.parametrize("technique", [BASIC_MATES, BISHOP_AND_KNIGHT, ROOK_MATE])
def test_no_rating_learns_a_mate_all_at_once(technique):
    known = [technique.known.win(elo) for elo in range(LOWEST_ELO, HIGHEST_ELO + 1, 10)]
    assert all(0 < high - low < 0.02 for low, high in itertools.pairwise(known))


def test_beginners_give_stalemate_and_masters_do_not():
    board, stalemates = chess.Board("2k5/8/4Q3/8/8/8/8/6K1 b - - 0 60"), {}
    for san in ("Kb8", "Qd7", "Ka8"):  # The queen follows the king, and one more step is stalemate.
        board.push_san(san)
    for elo in (800, 2600):
        with at_level(elo) as engine:
            stalemates[elo] = sum(engine.play(board, Limit()).move.uci() == "d7c7" for _ in range(40))
    assert stalemates[800] > 2 and stalemates[2600] <= 1


def test_skill_levels_rise_through_the_ratings_to_full_strength():
    *ratings, last = map(elo_of_skill, range(FULL_SKILL + 1))
    assert ratings == sorted(set(ratings)) and last is None
    assert ratings[0] == LOWEST_ELO and HIGHEST_ELO - 100 < ratings[-1] <= HIGHEST_ELO


def choice(fen, moves="", **limits):
    board, searcher = Board(fen), Searcher()
    for move in moves.split():
        board.push(board.parse_move(move))
    return LimitedPlayer(searcher.evaluator.network).play(Request(board, Control(), **limits), searcher.people, 1500)


def test_several_lines_follow_the_same_move():
    first, *others = choice(MIDDLEGAME, lines=4).lines
    assert first.moves == choice(MIDDLEGAME).lines[0].moves
    assert len({line.moves[0] for line in [first, *others]}) == 4
    assert [line.score for line in others] == sorted((line.score for line in others), reverse=True)


def test_a_hard_choice_takes_longer_than_an_easy_one():
    free_queen = "4k3/p7/8/3q4/8/2N5/P7/4K3 w - - 0 30"
    assert choice(MIDDLEGAME, time_left=300).seconds > 1 > choice(free_queen, time_left=300).seconds


@pytest.mark.parametrize(
    ("fen", "moves"),
    [
        ("3qk3/ppp5/8/8/8/8/PPP5/2RQK3 b - - 0 30", "d8d1"),
        ("2rqk3/ppp5/8/8/8/8/PPP5/3QK3 w - - 0 30", "d1d8"),
        ("k7/8/8/8/8/8/6r1/K6r w - - 0 30", ""),
        ("k7/8/8/8/8/8/6r1/K7 w - - 0 30", ""),
    ],
)
def test_a_recapture_or_an_only_move_takes_no_time(fen, moves):
    assert choice(fen, moves, time_left=300).seconds == 0


@pytest.mark.parametrize("limits", [{}, {"move_time": 10}, {"nodes": 10_000}, {"time_left": 4, "increment": 60}])
def test_it_takes_no_time_without_a_clock_or_with_little_on_it(limits):
    assert choice(MIDDLEGAME, **limits).seconds == 0


@pytest.mark.parametrize("clock", [{}, {"moves_to_go": 1}, {"increment": 100}])
def test_the_hardest_choices_never_use_up_the_clock(clock):
    board, left = Board(MIDDLEGAME), 60
    chances = dict.fromkeys(moves := board.legal_moves(), 1 / len(moves))
    for _ in range(500):
        left -= thinking_seconds(Request(board, Control(), time_left=left, **clock), chances, moves[0])
    assert 4.99 < left < 10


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

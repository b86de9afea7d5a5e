import chess
import pytest
from chess.engine import Cp, Mate, PovScore

from engine.errors import InputError
from zermelo.formats.pgn import parse_game, read_game_texts
from zermelo.game_review.evaluation import Evaluation, GameAnalysis
from zermelo.game_review.player import PlayerTally, games_of
from zermelo.game_review.player_game import PHASES, phase_of
from zermelo.game_review.player_summary import player_summary
from zermelo.game_review.report import ReviewedGame

GAMES = """[White "Bela"] [Black "ÄNNA  Berg"] [Result "1-0"]
1. e4 e5 {[%clk 0:06:00]} 2. Bc4 Nc6 {[%clk 0:05:00]} 3. Qh5 Nf6 {[%clk 0:00:20]} 4. Qxf7# 1-0

[White "Änna Berg"] [Black "Carl"] [Result "1/2-1/2"]
1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. a3 1/2-1/2

[White "Bela"] [Black "Änna Berg"] [Result "*"]
1. e4 e5 2. Bc4 *

[White "Bela"] [Black "Carl"] [Result "0-1"]
1. d4 0-1
"""


LEVEL = Cp(0), ""
UNTIL_THE_MATE = (*[LEVEL] * 5, (Cp(0), "g7g6"), (Mate(1), "h5f7"))
SCORES_AND_LINES = [(*UNTIL_THE_MATE, (Mate(0), "")), (*UNTIL_THE_MATE, LEVEL), (LEVEL,) * 4]


def reviewed(text, scores_and_lines):
    evaluations = tuple(
        Evaluation(PovScore(score, ply % 2 == 0), tuple(map(chess.Move.from_uci, line.split())))
        for ply, (score, line) in enumerate(scores_and_lines)
    )
    return ReviewedGame.of(parse_game(text).game, GameAnalysis(evaluations, 0), text.number)


@pytest.fixture
def texts(tmp_path):
    (tmp_path / "games.pgn").write_text(GAMES, encoding="utf-8")
    return list(read_game_texts(tmp_path / "games.pgn"))


@pytest.fixture
def report(texts):
    tally = PlayerTally("änna berg")
    for text, scores in zip(games_of("änna berg", texts, "games.pgn"), SCORES_AND_LINES, strict=True):
        tally.add(reviewed(text, scores))
    return tally.report()


def columns(rows, *keys):
    return [tuple(row[key] for key in keys) for row in rows]


def test_games_are_counted_from_the_players_side_and_an_unfinished_one_has_no_score(report):
    assert columns([report], "name", "games", "wins", "draws", "losses", "score") == [("Änna Berg", 3, 0, 1, 1, 25)]
    assert columns(report["openings"], "name", "eco", "colour", "games", "score", "moves", "blunders", "few") == [
        ("Bishop's Opening", "C23", "black", 2, 0, 4, 1, True),
        ("Bishop's Opening", "C23", "white", 1, 50, 4, 1, True),
    ]
    assert columns(report["phases"], "name", "games", "moves") == [("Opening", 3, 8)]


def test_time_left_counts_only_moves_that_have_a_clock(report):
    rows = columns(report["time_left"], "name", "games", "moves", "blunders")
    assert rows == [("5 min or more", 1, 2, 0), ("Under 30 s", 1, 1, 1)]
    assert report["time_left"][0]["accuracy"] == 100 > report["time_left"][1]["accuracy"]


@pytest.mark.parametrize(
    ("control", "counts"),
    [
        *((control, False) for control in ("1/259200", "1/86400", "1/1209600", "1/30", "-", "10/864000", "86400+0")),
        *((control, False) for control in ("172800+86400", "10/50d", "3 days per move", "Correspondence")),
        *((control, True) for control in ("600", "180+2", "40/7200:3600", "40/5400+30:1800+30", "*180", "G/90", "?")),
    ],
)
def test_time_left_counts_only_a_clock_for_the_game(texts, control, counts):
    texts[0].tags["TimeControl"] = control
    tally = PlayerTally("änna berg")
    tally.add(reviewed(texts[0], SCORES_AND_LINES[0]))
    assert [row["name"] for row in tally.report()["time_left"]] == (["5 min or more", "Under 30 s"] if counts else [])


def test_themes_and_won_positions_link_to_the_players_own_moves(report):
    allowed, missed = {"game": 1, "ply": 6, "move": "3... Nf6"}, {"game": 2, "ply": 7, "move": "4. a3"}
    assert columns(report["themes"], "theme", "allowed_in", "missed_in") == [("mate", [allowed], [missed])]
    assert report["won_positions"] == {"games": 1, "games_not_won": 1, "not_won": [missed]}
    assert report["openings"][0]["links"][0] == allowed
    shown = "\n".join(line.plain for line in player_summary(report))
    for words in ("3 games, 0 won", "2*", "Under 30 s", "game 1: 3... Nf6", "Game 2, last won before 4. a3"):
        assert words in shown


def test_an_unknown_name_lists_the_names_found_with_the_nearest_first(texts):
    with pytest.raises(InputError, match=r"no game of 'karl'; its players are 'Carl', 'Bela', 'Änna Berg'"):
        list(games_of("karl", texts, "games.pgn"))


@pytest.mark.parametrize(
    ("fen", "phase"),
    [
        (chess.STARTING_FEN, "Opening"),
        ("r4rk1/pbqnbppp/1p1ppn2/8/2PNP3/2N1B3/PPQ1BPPP/R4RK1 w - - 0 12", "Middlegame"),
        ("r3r1k1/pp1n1ppp/8/8/8/8/PP1N1PPP/R3R1K1 w - - 0 12", "Endgame"),
    ],
)
def test_the_phase_goes_by_development_and_pieces(fen, phase):
    assert PHASES[phase_of(chess.Board(fen))] == phase

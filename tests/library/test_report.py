import chess
import pytest

from tests.library.games import MISSED_BY_BLACK, MISSED_MATE, add, add_reviewed
from zermelo.game_review.player import PlayerTally
from zermelo.library import report as report_module
from zermelo.library.games import Search
from zermelo.library.report import library_report

# A queen up, White misses a mate and still wins as it likes.
IDLE_MATE = {"FEN": "6k1/p4ppp/8/8/8/8/1Q3PPP/6K1 w - - 0 30", "moves": "30. h3"}
LOST_QUEEN = "1. e4 e5 2. Nf3 d6 3. d4 Qg5 4. Nxg5"


@pytest.fixture(autouse=True)
def player(library):
    library.set_names(["Anna"])


def test_an_empty_report_has_no_rows(library):
    add(library)
    report = library_report(library)
    assert (report["games"], report["themes"], report["periods"]) == (0, [], [])


def test_the_report_is_that_of_the_review_over_the_players_games(library):
    add_reviewed(library, MISSED_MATE, Date="2024.01.05", Result="0-1", WhiteElo=1200)
    add_reviewed(library, MISSED_BY_BLACK, White="Bela", Black="Anna", Date="2024.03.05", Result="0-1", BlackElo=1300)
    add_reviewed(library, "1. d4 d5", Date="2024.03.06", Result="1/2-1/2", WhiteElo=1400)
    add_reviewed(library, MISSED_MATE, White="Carl")
    tally = PlayerTally("Anna")
    for game_id in reversed(library.ids()):
        tally.add(library.review(game_id))
    report = library_report(library)
    periods = report.pop("periods")
    assert report == tally.report()
    assert [report[key] for key in ("games", "wins", "draws", "losses")] == [3, 1, 1, 1]
    assert [
        [row[key] for key in ("name", "games", "score", "rating", "blunders_per_100_moves")] for row in periods
    ] == [
        ["2024-01", 1, 0, 1200, 25],
        ["2024-03", 2, 75, 1350, 33.3],
    ]
    faults = [move for move in library.review(1).report.moves if move.colour == chess.WHITE and move.verdict.is_fault]
    assert periods[0]["points_lost_per_game"] == pytest.approx(sum(move.loss for move in faults) / 100, abs=0.01)
    assert library_report(library, Search(since="2024-02"))["games"] == 2


def test_one_lost_queen_ranks_above_many_mates_missed_in_won_games(library):
    for number in range(3):
        add_reviewed(library, **IDLE_MATE, Round=number, WhiteElo=1200)
    add_reviewed(library, LOST_QUEEN, White="Bela", Black="Anna", BlackElo=1200)
    themes = {row["theme"]: row for row in library_report(library)["themes"]}
    assert (next(iter(themes)), themes["hangingPiece"]["allowed"], themes["mate"]["missed"]) == ("hangingPiece", 1, 3)
    lost = library.review(4).report.moves[5].loss / 100
    assert themes["hangingPiece"]["points_lost"] == pytest.approx(lost, abs=0.01)
    assert 0.9 * lost < themes["hangingPiece"]["avoidable_points"] <= themes["hangingPiece"]["points_lost"]


@pytest.mark.parametrize(
    ("dates", "names"),
    [
        (["2024.01.01", "2024.03.01", "2024.04.01", "????.??.??"], ["2024 Q1", "2024 Q2"]),
        (["2023.12.01", "2024.03.01", "2024.04.01"], ["2023", "2024"]),
        (["1997.??.15", "2024.03.01"], ["1997", "2024"]),
    ],
)
def test_periods_grow_to_fit(library, monkeypatch, dates, names):
    monkeypatch.setattr(report_module, "MOST_PERIODS", 2)
    for date in dates:
        add_reviewed(library, "1. e4", Date=date)
    assert [row["name"] for row in library_report(library)["periods"]] == names

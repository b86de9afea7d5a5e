"""Levels and the opponent model, with the options that GUIs send."""

from types import SimpleNamespace

import chess
import pytest

from engine.board import Board
from engine.searcher import Control, Request, Searcher
from engine.searcher import searcher as searcher_module
from tests.uci.client import Client

MIDDLEGAME = "r1bq1rk1/ppp1bppp/2n1pn2/8/2BP4/2N1PN2/PP3PPP/R1BQ1RK1 b - - 2 18"
A_DAY = f"wtime {86_400_000} btime {86_400_000}"


def moves_with(*options):
    with Client() as zermelo:
        assert zermelo.ask(*(f"setoption name {name} value {value}" for name, value in options)) == []
        return [zermelo.search("nodes 5000", MIDDLEGAME).best.group("pv", "nodes") for _ in range(6)]


def test_a_skill_level_is_a_level_and_uci_elo_comes_first():
    at_900 = moves_with(("UCI_LimitStrength", "true"), ("UCI_Elo", 900))
    assert moves_with(("Skill Level", 4), ("UCI_LimitStrength", "false")) == at_900
    assert moves_with(("UCI_Elo", 900), ("UCI_LimitStrength", "true"), ("Skill Level", 19)) == at_900
    assert moves_with(("Skill Level", 4), ("Skill Level", 20)) == moves_with() != at_900


@pytest.mark.parametrize("option", [("UCI_LimitStrength", "true"), ("Skill Level", 3)])
def test_a_level_keeps_multipv(zermelo, option):
    zermelo.set(*option)
    zermelo.set("MultiPV", 3)
    infos = zermelo.search("depth 8", MIDDLEGAME).infos
    assert [info["rank"] for info in infos] == ["1", "2", "3"]
    assert len({info["pv"][:4] for info in infos}) == 3


def test_under_uci_a_level_waits_by_default_and_stop_ends_the_wait(zermelo):
    assert "option name Human Pace type check default true" in zermelo.ask("uci")
    zermelo.set("Skill Level", 5)
    assert zermelo.ask(f"position fen {MIDDLEGAME}", f"go {A_DAY}") == []
    zermelo.send("stop")
    assert zermelo.answer(chess.Board(MIDDLEGAME)).move != "(none)"


@pytest.mark.parametrize(
    ("human_pace", "ponder", "limits", "waits"),
    [
        (True, False, {"time_left": 3600.0}, True),
        (False, False, {"time_left": 3600.0}, False),
        (True, True, {"time_left": 3600.0}, False),
        (True, False, {"time_left": 1.0}, False),
        (True, False, {"move_time": 3600.0}, False),
    ],
)
def test_a_level_waits_only_on_a_clock_and_until_it_is_stopped(monkeypatch, human_pace, ponder, limits, waits):
    searcher, control, sleeps = Searcher(human_pace=human_pace), Control(ponder), []

    def sleep(seconds):
        sleeps.append(seconds)
        control.stop()

    monkeypatch.setattr(searcher_module, "time", SimpleNamespace(sleep=sleep))
    searcher.set_option("Skill Level", 5)
    searcher.search(Request(Board(MIDDLEGAME), control, on_lines=lambda _: control.ponderhit(), **limits))
    assert len(sleeps) == waits


@pytest.mark.parametrize(
    ("opponent", "rating"),
    [("", 1100), ("none none human Ann", 1100), ("GM 2500 human Ann", 2500), ("none none computer Deep", None)],
)
def test_the_opponent_model_takes_opponent_elo_when_the_client_sends_no_rating(monkeypatch, opponent, rating):
    asked = []
    monkeypatch.setattr(searcher_module, "play_against", lambda *arguments: asked.append(arguments[-1]))
    searcher = Searcher()
    for name, value in ("Opponent Model", True), ("Opponent Elo", 1100), ("UCI_Opponent", opponent):
        searcher.set_option(name, value)
    searcher.search(Request(Board(MIDDLEGAME), Control(), depth=1))
    assert asked == ([rating] if rating else [])

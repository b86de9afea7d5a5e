"""No test here is timed. The wrong reading of each clock would think for hours, and the right one for a moment."""

import pytest

from tests.uci.client import played

DAY = 86_400_000
QUEENS = "qqqqkqqq/qqqqqqqq/8/8/8/8/QQQQQQQQ/QQQQKQQQ w - - 0 1"


@pytest.mark.parametrize(
    "limits",
    [
        f"wtime 300 btime 300 winc {DAY} binc {DAY} movestogo 1",
        f"wtime 100 btime {DAY} binc {DAY}",
        "wtime 0 btime 0",
        "wtime 1 btime 1",
        "wtime -50 btime -50 winc -5 binc -5 movestogo -1",
        "wtime 100.5 btime 100.5 movestogo 0",
        "btime 100",
        "movetime 0",
        "movetime -1",
        "nodes 0",
        "nodes 1",
        "depth 0",
        "depth -3",
        f"depth {10**30} nodes 2000",
        f"nodes {'9' * 5000} movetime {10**30} wtime {10**30} winc {10**30} movestogo {10**30} mate {10**30} depth 2",
        f"depth 99 nodes {10**12} movetime 30",
        f"movetime {DAY} wtime 50",
        f"wtime {DAY} movetime 30",
    ],
    ids=lambda limits: limits[:60],
)
def test_the_first_limit_reached_gives_a_scored_move(zermelo, limits):
    answer = zermelo.search(limits)
    assert answer.move != "(none)"
    assert answer.notices == ("there is no mate in 1" if "mate" in limits else "")


@pytest.mark.parametrize("limits", ["btime 100", f"wtime {DAY} winc {DAY} btime 100"])
def test_black_goes_by_its_own_clock(zermelo, limits):
    assert zermelo.search(limits, played("e2e4")).move != "(none)"


def test_move_overhead_comes_off_a_fixed_time(zermelo):
    zermelo.set("Move Overhead", 60_000)
    assert 50 <= int(zermelo.search("movetime 60200").best["time"]) < 30_000


@pytest.mark.parametrize("limits", ["movetime 200", "movetime 0", "wtime 1", "nodes 1"])
def test_a_limit_holds_where_even_depth_one_is_endless(zermelo, limits):
    assert zermelo.search(limits, QUEENS).move != "(none)"


def test_depth_and_nodes_are_kept_to(zermelo):
    assert [int(info["depth"]) for info in zermelo.search("depth 5").infos] == [1, 2, 3, 4, 5]
    assert zermelo.search("nodes 20000").best["nodes"] == "20000"


def test_go_mate_ends_when_it_has_the_mate(zermelo):
    assert zermelo.search("mate 2", "k7/8/2K5/8/8/8/8/7R w - - 0 1").best["score"] == "mate 2"


@pytest.mark.parametrize("limits", ["depth abc", "depth", "movetime nan", "dpeth 3", "wtime"])
def test_an_unreadable_limit_is_named_and_still_answered(zermelo, limits):
    answer = zermelo.search(limits)
    assert limits.split()[0] in answer.notices
    assert answer.move != "(none)"


def test_a_search_that_waits_behind_another_gets_its_whole_time(zermelo):
    zermelo.set("Move Overhead", 0)
    zermelo.send("go movetime 100", "go movetime 100")
    zermelo.answer()
    assert int(zermelo.answer().best["depth"]) > 1

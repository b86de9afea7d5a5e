import math

import pytest
from chess.engine import Cp, Mate

from engine.threads.scores import PEOPLE_SLOPE
from zermelo.game_review.verdicts import judge


def at(chance):
    """The score that has this win chance."""
    return Cp(round(math.log(chance / (100 - chance)) / PEOPLE_SLOPE))


@pytest.mark.parametrize(
    ("chance", "verdict"), [(46, "good"), (44, "inaccuracy"), (38, "mistake"), (32, "blunder"), (68, "good")]
)
def test_the_verdict_follows_the_chances_lost(chance, verdict):
    assert judge(Cp(0), at(chance)) == verdict


def test_a_piece_lost_in_a_game_long_decided_is_no_fault():
    assert judge(Cp(1300), Cp(1000)) == judge(Cp(-1000), Cp(-1300)) == "good"


def test_walking_into_a_short_mate_is_a_blunder_only_from_a_playable_position():
    assert judge(at(8), Mate(-2)) == "blunder"
    assert judge(at(8), Mate(-15)) == "inaccuracy"
    assert judge(at(6), Mate(-2)) == "mistake"
    assert judge(Cp(-1100), Mate(-1)) == judge(Cp(-1500), Mate(-2)) == "good"
    assert judge(Mate(-9), Mate(-1)) == judge(Cp(-1500), Mate(-9)) == "good"


def test_letting_a_short_mate_go_is_a_fault_but_a_slower_mate_is_not():
    assert judge(Mate(1), Cp(1500)) == judge(Mate(1), Cp(1000)) == "good"
    assert judge(Mate(1), Cp(990)) == "mistake"
    assert judge(Mate(2), Cp(600)) in ("mistake", "blunder")
    assert judge(Mate(2), at(94)) == "mistake"
    assert judge(Mate(1), Cp(0)) == judge(Mate(1), Mate(-1)) == judge(Mate(2), at(92)) == "blunder"
    assert judge(Mate(1), Mate(4)) == judge(Mate(1), Mate(9)) == judge(Mate(12), Cp(1500)) == "good"


def test_a_tablebase_win_is_a_slower_mate():
    assert judge(Mate(1), Cp(19_950)) == judge(Cp(-19_950), Mate(-2)) == "good"

import pytest
from chess.engine import Cp, Mate

from zermelo.coach.review.verdicts import judge


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        (Cp(0), Cp(-40), "good"),  # 50% to 46%
        (Cp(0), Cp(-70), "inaccuracy"),  # to 44%
        (Cp(0), Cp(-130), "mistake"),  # to 38%
        (Cp(0), Cp(-200), "blunder"),  # to 32%
        (Cp(0), Cp(200), "good"),
    ],
)
def test_the_verdict_follows_the_chances_lost(before, after, verdict):
    assert judge(before, after) == verdict


def test_a_piece_lost_in_a_game_long_decided_is_no_fault():
    assert judge(Cp(1300), Cp(1000)) == judge(Cp(-1000), Cp(-1300)) == "good"


def test_walking_into_a_short_mate_is_a_blunder_only_from_a_playable_position():
    assert judge(Cp(-650), Mate(-2)) == "blunder"
    assert judge(Cp(-650), Mate(-15)) == "inaccuracy"
    assert judge(Cp(-1500), Mate(-2)) == judge(Mate(-9), Mate(-1)) == "good"


def test_letting_a_short_mate_go_is_a_fault_but_a_slower_mate_is_not():
    assert judge(Mate(1), Cp(1500)) == "inaccuracy"
    assert judge(Mate(1), Cp(0)) == judge(Mate(1), Mate(-1)) == "blunder"
    assert judge(Mate(1), Mate(4)) == judge(Mate(12), Cp(1500)) == "good"

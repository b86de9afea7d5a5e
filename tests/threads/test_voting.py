from engine.threads._worker import MATE_SCORE
from engine.threads.lines import PvLine
from engine.threads.voting import elect


def line(move, depth, score, bound=None):
    return PvLine(depth, depth, score, bound, [move])


def test_two_threads_outvote_one_that_scores_a_little_higher():
    assert elect(line(1, 12, 30), [line(2, 12, 25), line(2, 13, 25)]) == line(2, 13, 25)


def test_one_thread_that_has_found_much_more_wins():
    assert elect(line(1, 13, 20), [line(1, 13, 20), line(2, 12, 200)]) == line(2, 12, 200)


def test_a_tie_goes_to_the_leader():
    assert elect(line(1, 10, -50), [line(2, 10, -50)]) == line(1, 10, -50)


def test_the_shortest_mate_wins_at_any_depth():
    shortest = line(3, 4, MATE_SCORE - 5)
    assert elect(line(1, 20, 900), [line(2, 20, MATE_SCORE - 9), shortest]) == shortest


def test_a_proven_loss_stands_against_shallower_hope_and_gets_no_vote_itself():
    lost = line(1, 20, 8 - MATE_SCORE)
    assert elect(lost, [line(2, 5, -300)]) == lost
    assert elect(line(2, 5, -300), [lost]) == line(2, 5, -300)


def test_an_unfinished_line_has_no_vote():
    assert elect(line(1, 10, 0), [line(2, 11, 500, "lower")]) == line(1, 10, 0)

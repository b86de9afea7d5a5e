import pytest

from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_each_fuzzing_target_holds_for_its_seeds_and_their_beginnings(name):
    check, seeds, _ = TARGETS[name]
    for seed in seeds:
        for length in range(len(seed), 0, -23):
            check(seed[:length])

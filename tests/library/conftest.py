import pytest

from zermelo.library.games import Library


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "own.sqlite") as library:
        yield library

import json
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import psutil
import pytest
from chess.engine import Limit

from tests.display.games import OPERA
from tests.library.games import LIMIT, add, add_pgn, pgn
from tests.processes import ZERMELO, eventually, has_ended
from zermelo.library.background import BackgroundReviews, progress
from zermelo.library.games import Library

REVIEWER = """
import pathlib, sys, chess.engine
from zermelo.library.background import BackgroundReviews
from zermelo.library.games import Library
with Library(pathlib.Path(sys.argv[1])) as library, BackgroundReviews(library, chess.engine.Limit(nodes=300)):
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def stored_order(library):
    """Gives the id of each game whose review has been stored, as often as it was."""
    library.query("CREATE TABLE log (game)")
    library.query("CREATE TRIGGER logged AFTER INSERT ON reviews BEGIN INSERT INTO log VALUES (new.game); END")
    return lambda: [row[0] for row in library.query("SELECT game FROM log")]


@contextmanager
def reviewer(library):
    command = [sys.executable, "-c", REVIEWER, library.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process


def test_the_newest_game_is_first_unless_another_is_asked_for_and_a_damaged_one_stops_nothing(library, stored_order):
    old, new, asked, damaged, middle = (add(library, Date=year) for year in (2001, 2009, 2000, 2007, 2005))
    empty = add(library, "")
    library.ask_for_review(asked)
    library.query("UPDATE texts SET checksum = 0 WHERE game = ?", [damaged])
    with BackgroundReviews(library, LIMIT) as reviews:
        eventually(lambda: not progress(library)["waiting"])
        later = add(library, "1. d4")
        reviews.wake()
        eventually(lambda: library.review(later))
    assert stored_order() == [asked, new, middle, old, later]
    assert progress(library) == {"waiting": 0, "done": 5, "failed": 1, "game": None, "share": 0}
    assert "damaged" in library.entry(damaged)["review_error"]
    assert library.entry(empty)["review"] == "none"


def test_leaving_ends_the_search_and_keeps_the_game_waiting(library):
    game_id, before = add(library), set(psutil.Process().children())
    with BackgroundReviews(library, Limit(nodes=10**12)):
        eventually(lambda: progress(library)["game"] == game_id)
        children = [
            child for child in set(psutil.Process().children()) - before if "spawn_main" in str(child.cmdline())
        ]
    assert [has_ended(child.pid) for child in children] == [True]
    assert library.entry(game_id)["review"] == "waiting"


def test_two_processes_review_each_game_once_and_one_goes_on_when_the_other_is_killed(library, stored_order):
    with reviewer(library) as first, reviewer(library) as second:
        games = add_pgn(library, "".join(pgn(OPERA.rpartition("\n\n")[2][:-3], Round=n) for n in range(12))).ids
        eventually(stored_order)
        working = next(process for process in (first, second) if psutil.Process(process.pid).children())
        children, before = psutil.Process(working.pid).children(), stored_order()
        working.kill()
        eventually(lambda: all(has_ended(child.pid) for child in children) and not progress(library)["waiting"])
    assert stored_order()[: len(before)] == before
    assert stored_order() == games[::-1]
    assert library.value("PRAGMA integrity_check") == "ok"


def test_imports_at_once_make_one_library_and_a_killed_one_leaves_whole_games(tmp_path):
    path, file = tmp_path / "new.sqlite", tmp_path / "games.pgn"
    file.write_text("".join(pgn(Round=number) for number in range(450)))
    command = [*ZERMELO, "import", "--library", path, "--json"]
    with ExitStack() as stack:
        killed, *others = (
            stack.enter_context(subprocess.Popen([*command, source], stdin=subprocess.PIPE, stdout=subprocess.PIPE))
            for source in ("-", file, file)
        )
        killed.stdin.write("".join(pgn(Event=number) for number in range(250)).encode())
        killed.stdin.flush()
        results = [json.loads(process.communicate()[0]) for process in others]
        library = stack.enter_context(Library(path))
        eventually(lambda: len(library.ids()) > 450)
        killed.kill()
        killed.wait()
        assert [sum(result[key] for result in results) for key in ("added", "known")] == [450, 450]
        assert all(library.game(game_id).end().san() == "e5" for game_id in library.ids())


def test_a_kill_in_the_middle_of_a_write_is_rolled_back(library):
    game_id = add(library)
    script = """
import pathlib, sys
from zermelo.library.games import Library
library = Library(pathlib.Path(sys.argv[1]))
library.query("PRAGMA cache_size = 1")  # so that the changes reach the file before the commit
with library.transaction():
    library.delete(library.ids())
    library.set_current_game("x" * 1_000_000)
    print(flush=True)
    sys.stdin.read()
"""
    before = library.path.read_bytes()
    with subprocess.Popen(
        [sys.executable, "-c", script, library.path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        assert library.path.stat().st_size > len(before)
        process.kill()
    with Library(library.path) as reopened:
        assert (reopened.ids(), reopened.current_game()) == ([game_id], None)
    assert library.path.read_bytes() == before

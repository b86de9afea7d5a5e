import json
import sqlite3
from contextlib import closing
from pathlib import Path

import chess
import pytest

from engine.errors import InputError
from tests.library.games import LIMIT, MATE_IN_TWO, MISSED_BY_BLACK, MISSED_MATE, add_reviewed, read_back
from zermelo import human_moves
from zermelo.cli.main import invoke
from zermelo.library import export
from zermelo.library.background import review_stored_game
from zermelo.library.games import Library
from zermelo.library.practice import Practice, Topic

MINUTE, DAY = 60, 86_400
WHITE, BLACK, LONG = 1, 2, 3  # the games


@pytest.fixture(scope="module")
def reviewed_library(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("reviewed") / "own.sqlite") as library:
        library.set_names(["Anna"])
        add_reviewed(library, MISSED_MATE, WhiteElo=1300)
        add_reviewed(library, MISSED_BY_BLACK, White="Bela", Black="Anna", BlackElo=1300)
        add_reviewed(library, **MATE_IN_TWO, WhiteElo=1300)
        add_reviewed(library, "1. f4 e5 2. g4 Nc6", WhiteElo=1300)  # It is the opponent who misses a mate.
    return library.path


@pytest.fixture
def practice(library, reviewed_library):
    with closing(sqlite3.connect(reviewed_library)) as source, closing(sqlite3.connect(library.path)) as copy:
        source.backup(copy)
    practice = Practice(library, lambda: practice.now)
    practice.now = 1_700_000_000
    return practice


def play(practice, game, *moves, early=False):
    round_id = practice.start(Topic(game=game), early=early)["id"]
    answers = [practice.attempt(round_id, move) for move in moves]
    return [answer["correct"] for answer in answers], practice.round(round_id)


def test_a_round_has_a_start_an_end_and_a_result(practice):
    answers = {WHITE: ["h5f7"], BLACK: ["a6", "Qh4"], LONG: ["Re8+", "Rxe8"]}
    state = practice.start()
    for number in (1, 2, 3):
        assert (state["number"], state["size"], practice.current()) == (number, 3, state)
        with pytest.raises(InputError, match="solve this puzzle"):
            practice.next(state["id"])
        for move in answers[state["puzzle"]["game"]]:
            puzzle = practice.attempt(state["id"], move)["round"]["puzzle"]
        assert (puzzle["is_over"], chess.Board(puzzle["fen"]).is_checkmate()) == (True, True)
        state = practice.next(state["id"])
    assert (state["is_over"], state["solved"], state["failed"], practice.current()) == (True, 2, 1, None)
    topics = practice.topics()
    assert [topics[key] for key in ("total", "due", "new", "learned")] == [3, 0, 0, 2]
    assert topics["rounds"] == [{"id": 1, "started": practice.now, "size": 3, "solved": 2, "failed": 1}]
    with pytest.raises(InputError, match="round is over"):
        practice.attempt(state["id"], "e4")


def test_the_line_is_played_to_its_point_and_is_hidden_until_then(practice):
    correct, state = play(practice, LONG, "Re8+")
    assert (correct, [step["san"] for step in state["puzzle"]["moves"]]) == ([True], ["Re8+", "Rxe8"])
    assert not state["puzzle"]["is_over"]
    assert "e1e8" not in json.dumps(state)
    assert "Rxe8#" not in json.dumps(state)
    assert not practice.attempt(state["id"], "f3")["correct"]
    puzzle = practice.attempt(state["id"], "e1e8")["round"]["puzzle"]
    assert (puzzle["has_failed"], [step["san"] for step in puzzle["solution"]]) == (True, ["Re8+", "Rxe8", "Rxe8#"])


@pytest.mark.parametrize("help_", [Practice.hint, Practice.reveal, lambda practice, id_: practice.attempt(id_, "a3")])
def test_any_help_is_a_failure_that_a_restart_does_not_undo(practice, library, help_):
    help_(practice, practice.start(Topic(game=WHITE))["id"])
    with Library(library.path) as reopened:
        again = Practice(reopened, lambda: practice.now)
        state = again.current()
        if not state["puzzle"]["is_over"]:
            assert again.hint(state["id"])["square"] == "h5"
            state = again.attempt(state["id"], "Qxf7")["round"]
    assert (state["solved"], state["failed"], state["puzzle"]["due"]) == (0, 1, practice.now + 10 * MINUTE)


def test_a_move_that_is_as_good_solves_unless_it_is_the_games_own(practice):
    def attempt(san):
        return practice.attempt(practice.start(Topic(game=WHITE), early=True)["id"], san, lambda *_: True)["round"]

    assert (attempt("a3")["solved"], attempt("Qf3")["failed"]) == (1, 1)


def test_a_verdict_does_not_count_for_a_later_position(practice):
    round_id = practice.start(Topic(game=LONG))["id"]
    with pytest.raises(InputError, match="another position"):
        practice.attempt(round_id, "f3", lambda *_: practice.attempt(round_id, "Re8+")["correct"])
    assert practice.round(round_id)["results"] == []


def test_an_illegal_move_is_no_try(practice):
    with pytest.raises(InputError):
        play(practice, WHITE, "e1e3")
    assert practice.attempt(1, "Qxf7#")["round"]["solved"] == 1


def test_a_fault_comes_back_soon_until_it_is_found_and_then_ever_later(practice):
    waits = []
    for moves in (["a3"], ["a3"], *[["Qxf7"]] * 4, ["a3"]):
        due = play(practice, WHITE, *moves)[1]["results"][0]["due"]
        waits.append(due - practice.now)
        practice.now = due - 1
        with pytest.raises(InputError, match="is due yet"):
            practice.start(Topic(game=WHITE))
        practice.now = due
        assert practice.start(size=1)["puzzle"]["game"] == WHITE
    assert waits[0] == waits[1] == waits[6] == 10 * MINUTE
    assert DAY <= waits[2] <= waits[3] < waits[4] < waits[5]
    assert play(practice, BLACK, "Qh4")[0] == play(practice, BLACK, "Qh4", early=True)[0] == [True]


@pytest.mark.parametrize(
    ("topic", "size"),
    [
        (Topic(theme="mate"), 3),
        (Topic(theme="backRankMate"), 1),
        (Topic(phase="opening"), 2),
        (Topic(phase="Endgame", theme="mate"), 1),
        (Topic(opening="Bishop's Opening"), 1),
    ],
)
def test_a_topic_picks_its_puzzles(practice, topic, size):
    assert practice.start(topic)["size"] == size
    with pytest.raises(InputError, match="no such puzzles"):
        practice.start(Topic(theme="Mat"))


def test_what_peers_find_most_often_comes_first(practice, library):
    def gain(game_id):
        reviewed = library.review(game_id)
        board, fault = next((board.copy(), move) for board, move in reviewed.report.replay() if move.solution)
        return fault.loss * human_moves(board, 1300)[fault.solution[0]]

    state, order = practice.start(), []
    while not state["is_over"]:
        order.append(practice.reveal(state["id"])["puzzle"]["game"])
        state = practice.next(state["id"])
    assert order == sorted([WHITE, BLACK, LONG], key=gain, reverse=True)


def test_a_fault_that_is_repeated_is_one_puzzle_and_ranks_higher(practice, library):
    assert practice.start()["puzzle"]["game"] == LONG
    repeats = [add_reviewed(library, MISSED_MATE, Round=number) for number in range(3)]
    state = practice.start()
    assert (state["size"], state["puzzle"]["game"] in [WHITE, *repeats]) == (3, True)


def test_a_round_goes_on_when_its_game_is_reviewed_again_or_deleted(practice, library):
    game = practice.start()["puzzle"]["game"]
    review_stored_game(library.path, game, LIMIT, {})
    assert practice.current()["puzzle"]["game"] == game
    library.delete([game])
    assert (practice.current()["size"], practice.current()["number"]) == (2, 1)
    library.delete(library.ids())
    assert practice.current() is None


def test_a_rating_that_is_set_later_gives_peers_to_unrated_games(library):
    game_id, practice = add_reviewed(library, MISSED_MATE), Practice(library)
    assert practice.reveal(practice.start()["id"])["puzzle"]["peers"] is None
    library.set_rating(900)
    assert library.entry(game_id)["review"] == "waiting"
    review_stored_game(library.path, game_id, None, {})  # It needs no search, and so no limit.
    assert practice.current()["puzzle"]["peers"]["rating"] == 900


def test_puzzles_are_exported_in_parts(practice, library, tmp_path, monkeypatch, capsys):
    assert (export.PART, export.puzzle_parts(library)) == (64, 1)
    monkeypatch.setattr(export, "PART", 2)
    assert invoke(["export", str(tmp_path / "p.pgn"), "--puzzles", "--library", str(library.path), "--json"]) == 0
    files = list(map(Path, json.loads(capsys.readouterr().out)["files"]))
    parts = [read_back(file.read_text("utf-8")) for file in files]
    assert [(file.name, len(part)) for file, part in zip(files, parts, strict=True)] == [("p-1.pgn", 2), ("p-2.pgn", 1)]
    assert all(game.end().board().is_checkmate() for part in parts for game in part)
    assert "".join(export.puzzles_pgn(library, 2)) == files[1].read_text("utf-8")
    with pytest.raises(InputError, match="no part 3"):
        export.puzzles_pgn(library, 3)

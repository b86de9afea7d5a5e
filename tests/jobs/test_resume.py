import json
from contextlib import closing

import pytest

from engine.errors import InputError
from zermelo.jobs import dependencies, journal
from zermelo.jobs.dependencies import check_same, contents_of, of_options, this_build, this_source, without_path
from zermelo.jobs.journal import Journal

RUN = {"--nodes": 100, "--sprt": (0, 5)}
PIECES = {0: {"score": -3}, "game": ["e2e4", "Ж\n\t"], 2: 0}


@pytest.fixture
def path(tmp_path):
    with closing(Journal(tmp_path / "run", RUN, resume=False)) as begun:
        for key, piece in PIECES.items():
            begun.add(key, piece)
    return begun.path


def finished(path):
    """Resume the run, and return the keys that it had to make again."""
    with closing(Journal(path, RUN, resume=True)) as resumed:
        kept = dict(resumed)
        missing = [key for key in PIECES if key not in kept]
        for key in missing:
            resumed.add(key, PIECES[key])
    with closing(Journal(path, RUN, resume=True)) as again:
        assert dict(again) == PIECES
    return missing


def test_a_kill_at_any_byte_costs_only_the_pieces_that_were_not_written(path):
    whole = path.read_bytes()
    ends = [index for index in range(len(whole)) if whole[index : index + 2] == b"\n\n"][-len(PIECES) :]
    for size in range(len(whole) + 1):
        path.write_bytes(whole[:size])
        assert finished(path) == [key for key, end in zip(PIECES, ends, strict=True) if size < end]


def test_a_flipped_bit_costs_at_most_one_piece(path):
    whole = path.read_bytes()
    for bit in range(8 * len(whole)):
        path.write_bytes((int.from_bytes(whole) ^ 1 << bit).to_bytes(len(whole)))
        assert len(finished(path)) <= 1


def test_a_piece_is_on_disk_as_soon_as_it_is_added(path):
    with closing(Journal(path, RUN, resume=True)) as running:
        running.add(3, "new")
        assert b'"new"' in path.read_bytes()


def test_another_runs_pieces_are_refused_with_each_difference_and_kept(path):
    with pytest.raises(InputError, match=r"--nodes was 100 and is now 200; --sprt was \[0, 5\] and is now not given"):
        Journal(path, {"--nodes": 200}, resume=True)
    assert finished(path) == []


def test_a_run_that_starts_again_gets_no_earlier_piece(path):
    new = Journal(path, {}, resume=False)
    assert path.exists() and not list(new)
    new.remove()
    assert not path.exists()


@pytest.mark.parametrize("resume", [False, True])
def test_a_foreign_or_newer_file_is_left_alone(path, monkeypatch, resume):
    monkeypatch.setattr(journal, "VERSION", 0)
    with pytest.raises(InputError, match="format version 1"):
        Journal(path, RUN, resume=resume)
    path.write_text("my notes")
    with pytest.raises(InputError, match="not a journal"):
        Journal(path, RUN, resume=resume)
    assert path.read_text() == "my notes"


def test_a_file_without_a_record_resumes_and_one_with_a_broken_record_does_not():
    check_same(None, RUN, "old", "start again")
    with pytest.raises(InputError, match="damaged"):
        check_same([], RUN, "broken", "start again")


def test_files_are_known_by_their_contents_and_not_by_their_paths(tmp_path):
    first, moved = tmp_path / "a.nnue", tmp_path / "b.nnue"
    first.write_text("weights")
    moved.write_text("weights")
    record = of_options({"EvalFile": first, "SyzygyPath": tmp_path, "BookFile": tmp_path / "gone", "Hash": 16})
    assert str(tmp_path) not in json.dumps(record)
    assert record["option evalfile"] == contents_of(moved)
    assert without_path(f"{tmp_path / 'gone'};{tmp_path}") == record["option syzygypath"]
    first.write_text("Weights")
    assert record["option evalfile"] != contents_of(first)


def test_a_module_that_is_compiled_again_is_another_build_of_the_same_source(tmp_path, monkeypatch):
    monkeypatch.setattr(dependencies, "PACKAGES", [tmp_path])
    seen = []
    for name, text in [("_search.so", "one"), ("_search.so", "two"), ("_search.pyx", "three")]:
        (tmp_path / name).write_text(text)
        seen.append((this_build.__wrapped__(), this_source.__wrapped__()))
    builds, sources = zip(*seen, strict=True)
    assert len(set(builds)) == 3
    assert sources[0] == sources[1] != sources[2]

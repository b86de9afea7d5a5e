import os

import pytest

from engine.errors import InputError
from engine.syzygy.folders import survey
from tests.syzygy.tables import table_of_blocks, write_table

WHOLE = table_of_blocks("KRvK", 5)


def faults_with(tmp_path, content):
    (write_table(tmp_path, "KQvK") / "KRvK.rtbw").write_bytes(content)
    return survey(str(tmp_path)).faults


def test_a_file_cut_at_any_length_is_named(tmp_path):
    assert faults_with(tmp_path, WHOLE) == []
    for length in range(len(WHOLE)):
        assert faults_with(tmp_path, WHOLE[:length]) == [f"{tmp_path / 'KRvK.rtbw'} is cut short"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<html>404</html>", "not a Syzygy table"),
        (table_of_blocks("KBvK", 5), "another table"),
        (WHOLE[:100].ljust(len(WHOLE), b"\0"), "not downloaded to its end"),
    ],
    ids=["a web page", "renamed", "half downloaded"],
)
def test_a_wrong_file_is_named_with_its_cause(tmp_path, content, cause):
    assert cause in faults_with(tmp_path, content)[0]


@pytest.mark.parametrize("separator", [os.pathsep, ";", " ; "])
def test_several_folders_add_up_and_a_missing_one_is_named(tmp_path, separator):
    folders = [write_table(tmp_path / "my tables", "KQvK"), tmp_path / "gone", write_table(tmp_path / "é", "KRvK")]
    found = survey(separator.join(map(str, folders)) + separator)
    assert sorted(found.files) == ["KQvK.rtbw", "KQvK.rtbz", "KRvK.rtbw", "KRvK.rtbz"]
    assert len(found.faults) == 1 and "gone" in found.faults[0]


def test_a_missing_twin_is_named(tmp_path):
    assert survey(str(write_table(tmp_path, "KQvK", dtz=False))).missing() == ["KQvK.rtbz"]


def test_a_folder_without_tables_is_refused(tmp_path):
    (tmp_path / "notes.rtbw").write_text("not a table's name")
    with pytest.raises(InputError, match=r"no \.rtbw table"):
        survey(str(tmp_path))

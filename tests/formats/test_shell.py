import json
import subprocess
import sys

import pytest

from zermelo.cli.main import invoke
from zermelo.formats.shell import STOP_PARSING, command_line, shell_words, windows_words

WORDS = ["my games.pgn", "O'Kelly", 'say "no" & go', "%PATH%", "$HOME", "a`b", "a,b;c", "@home", "C:\\a b\\", "", "(1)"]


@pytest.mark.parametrize("words", [*([word] for word in WORDS), WORDS])
def test_the_systems_shell_hands_the_words_to_a_program(words, tmp_path):
    (tmp_path / "show.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    shown = subprocess.check_output(f'"{sys.executable}" -S show.py {shell_words(words)}', shell=True, cwd=tmp_path)
    assert [word for word in json.loads(shown) if word != STOP_PARSING] == words


@pytest.mark.parametrize(
    ("words", "line"),
    [
        (["review", "C:\\games\\a.pgn", "--serve"], "review C:\\games\\a.pgn --serve"),
        (["--player", "O'Kelly, A."], '--player "O\'Kelly, A."'),
        (["-1.5", "a&b"], '"-1.5" "a&b"'),
        (["review", "$1.pgn"], '--% review "$1.pgn"'),
        (["a\u201cb"], '--% "a\u201cb"'),
        (["a%PATH%b"], '--% "a"%"PATH"%"b"'),
        (['a\\"b\\'], '--% "a\\\\""b\\\\"'),
    ],
)
def test_windows_gets_double_quotes_and_powershell_is_stopped_from_expanding(words, line):
    assert windows_words(words) == line


def test_the_command_passes_over_the_word_that_is_for_powershell(capsys):
    assert invoke([STOP_PARSING, "perft", "--depth", "1", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["nodes"] == 20


def test_a_program_in_the_current_folder_is_named_by_its_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert command_line("play") == "zermelo play"
    (tmp_path / ("zermelo.exe" if sys.platform == "win32" else "zermelo")).touch(0o755)
    assert command_line("play") in ("./zermelo play", ".\\zermelo play")

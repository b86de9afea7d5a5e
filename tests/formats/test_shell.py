import json
import shlex
import shutil
import subprocess
import sys

import pytest

from zermelo.cli.main import invoke
from zermelo.formats.shell import command_line, shell_words, unescaped, windows_words

WORDS = ["my games.pgn", "O'Kelly", 'say "no" & go', "%PATH%", "$HOME", "a`b", "a,b;c", "@home", "C:\\a b\\", "", "(1)"]


@pytest.mark.parametrize("words", [*([word] for word in WORDS), WORDS])
def test_the_systems_shell_hands_the_words_to_a_program(words, tmp_path):
    (tmp_path / "show.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    shown = subprocess.check_output(f'"{sys.executable}" -S show.py {shell_words(words)}', shell=True, cwd=tmp_path)
    assert unescaped(json.loads(shown)) == words


@pytest.mark.parametrize(
    ("words", "line"),
    [
        (["review", "C:\\games\\a.pgn", "--serve"], "review C:\\games\\a.pgn --serve"),
        (["--player", "O'Kelly, A."], '--player "O\'Kelly, A."'),
        (["-1.5", "a&b"], '"-1.5" "a&b"'),
        (["C:\\PROGRA~1"], '"C:\\PROGRA~1"'),
        (["review", "$1~0024.pgn"], '--escaped review "~00241~007e0024.pgn"'),
        (["a\u201cb", ""], '--escaped "a~201cb" "~"'),
        (["a%PATH%b"], '--escaped "a~0025PATH~0025b"'),
        (['a\\"b\\'], '--escaped "a\\~0022b~005c"'),
    ],
)
def test_windows_gets_double_quotes_and_numbers_for_what_cannot_be_quoted(words, line):
    assert windows_words(words) == line
    assert unescaped([word.strip('"') for word in shlex.split(line, posix=False)]) == words


@pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not on PATH")
@pytest.mark.parametrize("passing", ["Legacy", "Standard"])
def test_powershell_hands_the_words_to_a_program(passing, tmp_path):
    lines = [*([word] for word in [*WORDS, "1kb", "007", "-x", "a|b", "\u201ca\u201d", "#1", "{a}", "\u0424"]), WORDS]
    (tmp_path / "show.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    script = [f"$PSNativeCommandArgumentPassing = '{passing}'"]
    script += [f"& '{sys.executable}' -S show.py {windows_words(words)}" for words in lines]
    (tmp_path / "script.ps1").write_text("\n".join(script), encoding="utf-8")
    shown = subprocess.check_output(["pwsh", "-NoProfile", "-File", "script.ps1"], cwd=tmp_path)
    assert [unescaped(json.loads(line)) for line in shown.splitlines()] == lines


def test_the_command_reads_escaped_words(capsys):
    assert invoke(["--escaped", "perft", "--depth", "~0031", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["nodes"] == 20


def test_a_program_in_the_current_folder_is_named_by_its_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert command_line("play") == "zermelo play"
    (tmp_path / ("zermelo.exe" if sys.platform == "win32" else "zermelo")).touch(0o755)
    assert command_line("play") in ("./zermelo play", ".\\zermelo play")

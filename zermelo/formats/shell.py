"""Commands for the user to paste: into a POSIX shell, or on Windows into both cmd and PowerShell.

Those two share no way to quote some characters. A command that has one says `--escaped`, and gives it as a tilde and
its number: `~0024` is `$`. PowerShell's own `--%` will not do, since from version 7.3 it splits quoted words.
"""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence

ESCAPED = "--escaped"
_PLAIN_ON_WINDOWS = re.compile(r"--?[\w-]+|[\w.\\/][\w.:\\/+-]*", re.ASCII)
# One of the shells reads each of these even between double quotes. PowerShell takes typographic quotes for real ones.
_UNQUOTABLE = re.compile(r'[$`"%\u201c-\u201e\x00-\x1f]|\\\Z')
_ESCAPE = re.compile("~([0-9a-f]{4})?")  # Alone it stands for nothing, since PowerShell 5 drops an empty word.


def command_line(*arguments: str) -> str:
    """The `zermelo` command with these arguments. In a download's own folder, it names the program there."""
    program = os.path.join(os.curdir, "zermelo") if shutil.which("zermelo", path=os.curdir) else "zermelo"
    return f"{program} {shell_words(arguments)}"


def shell_words(words: Sequence[str]) -> str:
    return windows_words(words) if sys.platform == "win32" else shlex.join(words)


def windows_words(words: Sequence[str]) -> str:
    if not all(words) or any(map(_UNQUOTABLE.search, words)):
        words = [ESCAPED, *map(_escape, words)]
    return " ".join(word if _PLAIN_ON_WINDOWS.fullmatch(word) else f'"{word}"' for word in words)


def _escape(word: str) -> str:
    return re.sub(f"~|{_UNQUOTABLE.pattern}", lambda found: f"~{ord(found[0]):04x}", word) or "~"


def unescaped(words: Sequence[str]) -> list[str]:
    """The words that a pasted command stands for."""
    at = words.index(ESCAPED) if ESCAPED in words else len(words)
    rest = (_ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else "", word) for word in words[at + 1 :])
    return [*words[:at], *rest]

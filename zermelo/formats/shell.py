"""Commands for the user to paste: into a POSIX shell, or on Windows into both cmd and PowerShell."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence

# PowerShell takes this word away, and passes the rest of the line on as it stands. cmd passes the word to us.
STOP_PARSING = "--%"
_PLAIN_ON_WINDOWS = re.compile(r"--?[\w-]+|[\w.\\/][\w.:\\/+-]*", re.ASCII)
# PowerShell reads these even between double quotes, and typographic quotes too.
_READ_BY_POWERSHELL = re.compile('[$`"%\u201c-\u201e]')


def command_line(*arguments: str) -> str:
    """The `zermelo` command with these arguments. In a download's own folder, it names the program there."""
    program = os.path.join(os.curdir, "zermelo") if shutil.which("zermelo", path=os.curdir) else "zermelo"
    return f"{program} {shell_words(arguments)}"


def shell_words(words: Sequence[str]) -> str:
    return windows_words(words) if sys.platform == "win32" else shlex.join(words)


def windows_words(words: Sequence[str]) -> str:
    # A percent sign stands outside the quotes, so that the text between two of them is no variable's name.
    quoted = [word if _PLAIN_ON_WINDOWS.fullmatch(word) else "%".join(map(_quote, word.split("%"))) for word in words]
    return " ".join([STOP_PARSING, *quoted] if any(map(_READ_BY_POWERSHELL.search, words)) else quoted)


def _quote(text: str) -> str:
    """Windows programs read backslashes in pairs before a quote. Doubling a quote keeps cmd inside the quotation."""
    return '"' + re.sub(r'\\+(?="|\Z)', r"\g<0>\g<0>", text).replace('"', '""') + '"'

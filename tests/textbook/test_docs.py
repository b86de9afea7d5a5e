import doctest
import re
import shlex
from pathlib import Path

import pytest

from zermelo.cli.main import invoke

DOCS = Path(__file__).parents[2] / "docs"
GUIDE = (DOCS / "how-it-searches.md").read_text(encoding="utf-8")


def test_the_examples_of_the_reference_page_run():
    failed, attempted = doctest.testfile(str(DOCS / "textbook.md"), module_relative=False, encoding="utf-8")
    assert failed == 0 < attempted


@pytest.mark.parametrize("command", re.findall(r"^zermelo (tree .*)", GUIDE, re.MULTILINE))
def test_the_commands_of_the_guide_run(command):
    assert invoke(shlex.split(command)) == 0


def test_the_guide_points_to_files_and_functions_that_exist():
    for target in re.findall(r"\]\(([^)#]+)", GUIDE):
        assert (DOCS / target).exists(), target
    pointers = re.findall(r"((?:`\w+`(?: and )?)+) in \[[^]]+\]\(([^)]+)\)", GUIDE)
    assert pointers
    for names, target in pointers:
        source = (DOCS / target).read_text(encoding="utf-8")
        for name in re.findall(r"`(\w+)`", names):
            assert re.search(rf"def .*\b{name}\(", source), f"{name} in {target}"

"""What the manual points to exists."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r'(?:\]\(|<img src=")(?!\w+:)([^)"#]*)(?:#([^)"]*))?')
PATH = re.compile(r"(?<![\w./-])(?:\.ci|docs|engine|perft_data|tests|tools|zermelo)/[\w./-]*[\w/]")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors(page):
    """Those that GitHub makes from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in LINK.findall(prose(page))]


@each_page
def test_links_lead_to_files_and_headings(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)


@each_page
def test_paths_in_the_repository_exist(page):
    assert [path for path in PATH.findall(page.read_text("utf-8")) if not (ROOT / path).exists()] == []


def test_the_readme_leads_to_every_page():
    readme, *manual = (page.resolve() for page in PAGES)
    assert set(manual) - {target for target, _ in links(readme)} == set()

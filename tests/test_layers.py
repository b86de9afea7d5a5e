"""The direction of the imports that import-linter cannot see: those made by Cython modules, and those of them."""

import re
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
CONTRACTS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"]
LAYERS = {contract["containers"][0]: contract["layers"] for contract in CONTRACTS if "containers" in contract}
FORBIDDEN = {
    source: contract["forbidden_modules"] for contract in CONTRACTS for source in contract.get("source_modules", ())
}
SAN_READER = "_san.pyx"  # the one Cython module in formats, which plays moves on the core's board
UNSEEN = ("engine._eval", "engine._search")
IMPORT = re.compile(r"^[ \t]*(?:from\s+([\w.]+)\s+)?c?import\s+(\([^)]*\)|[\w., ]+)", re.MULTILINE)


def imported(source):
    """The full name of all that a source imports or cimports."""
    return [
        f"{package}.{name}" if package else name
        for package, names in IMPORT.findall(source)
        for name in re.findall(r"[\w.]+", re.sub(r"\bas\s+\w+|#.*", "", names))
    ]


def layer_of(package, part):
    return next(index for index, layer in enumerate(LAYERS[package]) if part in re.findall(r"\w+", layer))


def may_import(importer, name):
    """Whether `importer`, such as `engine.board`, may import the module or the object with this full name."""
    home, part = importer.split(".")
    package, other, *_ = f"{name}.".split(".")
    forbidden = FORBIDDEN.get(importer, ())
    # A relative import would slip past this test, so a Cython module may have none.
    if not package or package in forbidden or f"{package}.{other}" in forbidden:
        return False
    if package != home:
        return package != "zermelo" and not ("engine.board" in forbidden and name.startswith(UNSEEN))
    if other in (part, "__version__"):
        return True
    above, below = layer_of(home, part), layer_of(home, other)
    return above < below or (above == below and ":" in LAYERS[home][above])


def test_cimports_point_one_way():
    imports = [
        (".".join(path.relative_to(ROOT).with_suffix("").parts[:2]), name)
        for package in LAYERS
        for path in (ROOT / package).rglob("*.p[yx]*")
        if path.suffix in (".py", ".pyx", ".pxd")
        for name in imported(path.read_text("utf-8"))
        if path.suffix != ".py" or name.startswith(UNSEEN)
        if not (path.name == SAN_READER and name.startswith("engine.board."))
    ]
    assert ("engine._search", "engine._eval.evaluate") in imports
    assert [(importer, name) for importer, name in imports if not may_import(importer, name)] == []


@pytest.mark.parametrize(
    ("importer", "source"),
    [
        ("engine.board", "from engine.eval.nnue.features cimport INPUTS"),
        ("engine.board", "import chess"),
        ("engine.eval", "cimport engine._eval as evaluation"),
        ("engine.search", "from engine cimport (\n    _eval,\n)"),
        ("engine._eval", "    from engine.searcher import Searcher"),
        ("zermelo.textbook", "from engine._eval import Evaluator"),
        ("engine.board", "from .._eval cimport evaluate"),
        ("engine.searcher", "from zermelo.training.datagen.records cimport Record"),
        ("zermelo.api", "from zermelo.training.datagen.records cimport Record"),
    ],
)
def test_an_import_against_the_layers_is_caught(importer, source):
    (name,) = imported(source)
    assert not may_import(importer, name)

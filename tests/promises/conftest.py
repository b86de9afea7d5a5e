import json
import lzma
from pathlib import Path

import pytest

from tests.promises.surface import INPUTS

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/promised.json"))


def promises(section):
    """A parameter set of (release, key, value) for each row that any release has in this section."""
    return [
        pytest.param(release, key, value, id=f"{release.name} {key}")
        for release in RELEASES
        for key, value in json.loads((release / "promised.json").read_text())[section].items()
    ]


def pytest_generate_tests(metafunc):
    if "release" in metafunc.fixturenames and not metafunc.definition.get_closest_marker("parametrize"):
        metafunc.parametrize("release", RELEASES, ids=lambda release: release.name)


@pytest.fixture
def stored(release, tmp_path, monkeypatch):
    """Puts the release's files in the current folder, and gives what the release read from them."""
    monkeypatch.chdir(tmp_path)
    Path("data").mkdir()
    for path in release.iterdir():
        name = path.name.removesuffix(".xz")
        contents = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
        Path("data" if name.endswith(".shard") else "", name).write_bytes(contents)
    for name, text in INPUTS.items():
        Path(name).write_text(text)
    return json.loads(Path("promised.json").read_text())["files"]

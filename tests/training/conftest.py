import pytest

from zermelo.cli.main import invoke


def generate(folder, *flags):
    return invoke(["train", "generate", str(folder), "--shard-size", "4000", "--lines", "3", *flags])


@pytest.fixture(scope="package")
def data(tmp_path_factory):
    """Two small shards that Zermelo has labelled."""
    folder = tmp_path_factory.mktemp("shards")
    assert generate(folder, "--shards", "2") == 0
    return folder

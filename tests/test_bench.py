"""The bench's node count signs the search's behaviour. docs/contributing.md says how to record a new one."""

import json
from pathlib import Path

from zermelo.cli.main import invoke


def test_the_bench_searches_the_recorded_number_of_nodes(capsys):
    assert invoke(["bench", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["nodes"] == int(Path(__file__).with_name("bench.txt").read_text())

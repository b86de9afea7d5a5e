import os
import sys

import chess
import chess.engine
import pytest

from engine.eval.nnue.file import NetworkFile
from engine.search.tunables import TUNABLES
from tests.processes import ZERMELO
from tests.uci.client import Client, notices


def final_evaluation(zermelo):
    return zermelo.ask("position fen 4k3/pp6/8/8/8/8/PPP5/R3K3 w - - 0 1", "eval")[-2].split()[2]


def test_python_chess_reads_the_name_and_every_option():
    with chess.engine.SimpleEngine.popen_uci(ZERMELO) as engine:
        assert engine.id["name"].startswith("Zermelo") and engine.id["author"]
        assert {"Hash", "Clear Hash", "Threads", "MultiPV", "Ponder", "UCI_Chess960", "UCI_ShowWDL", "OwnBook"} | {
            *("UCI_LimitStrength", "BookFile", "SyzygyPath", "Use NNUE", "EvalFile", "Debug Log File", "Pruning")
        } <= set(engine.options)
        assert (engine.options["Move Overhead"].min, engine.options["UCI_Elo"].min) == (0, 400)
        assert set(TUNABLES).isdisjoint(engine.options)


def test_every_default_can_be_sent_back_without_a_word(zermelo):
    options = [line.removeprefix("option ") for line in zermelo.ask("uci") if line.startswith("option")]
    for option in options:
        name, _, declaration = option.partition(" type ")
        default = declaration.partition(" default ")[2].partition(" min ")[0]
        assert zermelo.ask(f"setoption {name} value {default}") == []


@pytest.mark.parametrize("value", ["abc", "", "0", "-1", "257", "2.5", "9" * 5000], ids=lambda value: value[:5])
def test_a_bad_value_is_refused_and_the_old_one_kept(zermelo, value):
    zermelo.set("MultiPV", 2)
    assert "MultiPV takes a whole number from 1 to 256" in zermelo.set("MultiPV", value)
    assert len(zermelo.search("depth 1").infos) == 2


def test_each_kind_of_bad_option_says_why_and_play_goes_on(zermelo, tmp_path):
    for command, cause in [
        ("name Hash value abc", "'abc'"),
        ("name Ponder value perhaps", "true or false"),
        ("name Contempt value 3", "no option 'Contempt'"),
        (f"name SyzygyPath value {tmp_path / 'absent'}", "absent"),
        (f"name SyzygyPath value {tmp_path}", "no .rtbw"),
        (f"name BookFile value {tmp_path}", "folder"),
        (f"name EvalFile value {tmp_path}", "folder"),
        (f"name Debug Log File value {tmp_path}", "folder"),
        *((f"name {name} value a\0b", "a?b") for name in ("SyzygyPath", "BookFile", "EvalFile", "Debug Log File")),
        ("Hash 32", "setoption name"),
        ("name", "setoption name"),
    ]:
        assert cause in notices(zermelo.ask(f"setoption {command}"))
        assert zermelo.search("depth 2").move != "(none)"


@pytest.mark.skipif(sys.platform != "linux" or "ASAN_OPTIONS" in os.environ, reason="limits the address space")
def test_a_hash_that_cannot_be_had_keeps_the_old_table(zermelo):
    import resource

    first = int(zermelo.search("depth 9").best["nodes"])
    resource.prlimit(zermelo.process.pid, resource.RLIMIT_AS, (2 << 30, 2 << 30))
    assert "not enough memory" in zermelo.set("Hash", 4096)
    assert int(zermelo.search("depth 9").best["nodes"]) != first


def test_a_hash_larger_than_the_machine_is_refused(zermelo):
    assert "memory" in zermelo.set("Hash", 1 << 20)


def test_clear_hash_makes_the_next_search_like_the_first(zermelo):
    first = zermelo.search("depth 8").best["nodes"]
    zermelo.send("setoption name Clear Hash")
    assert zermelo.search("depth 8").best["nodes"] == first


def test_hashfull_grows_as_a_small_table_fills(zermelo):
    zermelo.set("Hash", 1)
    shares = [int(info["hashfull"]) for info in zermelo.search("nodes 200000").infos]
    assert shares[0] == 0 < shares[-1] <= 1000


def test_wdl_is_shown_when_asked_for(zermelo):
    assert zermelo.search("depth 2").best["wdl"] is None
    zermelo.set("UCI_ShowWDL", "true")
    assert sum(map(int, zermelo.search("depth 2").best["wdl"].split())) == 1000
    assert zermelo.search("depth 2", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1").best["wdl"] == "1000 0 0"


def test_a_long_search_tells_which_move_it_is_on(zermelo):
    zermelo.send("go infinite")
    *_, move, keyword, number = zermelo.until(" currmove ")[-1].split()
    assert chess.Move.from_uci(move) in chess.Board().legal_moves
    assert keyword == "currmovenumber" and 1 <= int(number) <= 20


def test_a_refused_network_leaves_the_old_one(zermelo, tmp_path):
    regions = bytes(32)
    shape = NetworkFile(128, regions, "all zeros", b"")
    blank = shape._replace(weights=bytes(shape.weights_size())).encode()
    (tmp_path / "my  net.nnue").write_bytes(blank)
    (tmp_path / "cut.nnue").write_bytes(blank[:-1])
    shipped = final_evaluation(zermelo)
    assert "loaded" in zermelo.set("EvalFile", f'"{tmp_path / "my  net.nnue"}"')
    loaded = final_evaluation(zermelo)
    assert "cut short" in zermelo.set("EvalFile", tmp_path / "cut.nnue")
    assert final_evaluation(zermelo) == loaded != shipped
    zermelo.set("Use NNUE", "false")
    assert final_evaluation(zermelo) != loaded
    zermelo.set("EvalFile", "<empty>")
    zermelo.set("Use NNUE", "true")
    assert final_evaluation(zermelo) == shipped


def test_an_unknown_kernel_is_named_and_play_goes_on():
    with Client(ZERMELO_KERNEL="quantum") as zermelo:
        assert "ZERMELO_KERNEL is 'quantum'" in zermelo.search("depth 2").notices


def test_tunables_are_options_when_the_environment_asks():
    with Client(ZERMELO_TUNE="1") as zermelo:
        assert set(TUNABLES) <= {line.split()[2] for line in zermelo.ask("uci")[:-1]}
        before = zermelo.search("depth 9").best["nodes"]
        zermelo.ask("ucinewgame", f"setoption name null_move_depth value {TUNABLES['null_move_depth'][2]}")
        assert zermelo.search("depth 9").best["nodes"] != before


def test_the_log_has_both_directions_and_keeps_what_the_file_held(zermelo, tmp_path):
    log = tmp_path / "uci log.txt"
    log.write_text("earlier\n")
    zermelo.set("Debug Log File", log)
    answer = zermelo.search("depth 1")
    zermelo.set("Debug Log File", "<empty>")
    zermelo.ask("d")
    first, *rest = log.read_text().splitlines()
    traffic = [line.split(" ", 2)[2] for line in rest]
    assert (first, traffic[:2]) == ("earlier", [">> isready", "<< readyok"])
    assert traffic[3:-1] == [">> go depth 1", *(f"<< {line}" for line in answer.lines)]

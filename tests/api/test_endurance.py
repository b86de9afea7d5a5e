"""What only a long life of one engine would show."""

import gc
import threading

import chess
import psutil
from chess.engine import Limit

import zermelo


def test_a_limit_of_nodes_is_not_cut_to_32_bits():
    with zermelo.Engine() as engine:
        assert engine.analyse(chess.Board(), Limit(nodes=2**32 + 10, depth=6))["depth"] == 6


def test_a_thousand_searches_leave_no_thread_object_or_memory_behind_and_change_no_result():
    """The table's counter of searches wraps round several times."""

    def use(engine, searches):
        for _ in range(searches):
            with engine.analysis(chess.Board(), Limit(nodes=30)) as analysis:
                analysis.wait()
        info = engine.analyse(chess.Board(), Limit(depth=6), game=object())
        gc.collect()
        return (info["pv"], info["nodes"]), len(gc.get_objects()), psutil.Process().memory_info().rss

    with zermelo.Engine() as engine:
        result, objects, memory = use(engine, 50)
        threads = threading.active_count()
        later_result, later_objects, later_memory = use(engine, 1000)
        assert threading.active_count() <= threads
    assert later_result == result
    assert later_objects - objects < 500 and later_memory - memory < 8 << 20

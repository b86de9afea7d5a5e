"""`zermelo bench`: a fixed search, for the node count that signs the search's behaviour, and for its speed."""

from engine.searcher import Searcher
from engine.searcher.bench import POSITIONS, bench, totals
from zermelo.cli.options import Depth, Hash, Json, Nodes, Options, Threads, Time, engine_options
from zermelo.cli.output import note, print_json, print_table, progress, say


def command(
    depth: Depth = None,
    nodes: Nodes = None,
    time: Time = None,
    threads: Threads = None,
    hash_mb: Hash = None,
    option: Options = None,
    as_json: Json = False,
) -> None:
    """Search a fixed set of positions. With one thread and no time limit, the node count is the same on any machine."""
    searcher = Searcher(note)
    for name, value in engine_options(threads, hash_mb, option).items():
        searcher.set_option(name, value)
    limits = {"depth": depth, "nodes": nodes, "move_time": time} if depth or nodes or time else {}
    lines = []
    with progress("Positions", len(POSITIONS)) as advance:
        for line in bench(searcher.pool, None, POSITIONS, **limits):
            lines.append(line)
            advance()
    total, speed = totals(lines)
    network = searcher.evaluator.network
    if as_json:
        print_json({"nodes": total, "nps": speed, "positions": len(lines), "kernel": network and network.kernel})
        return
    rows = [(fen, line.depth, f"{line.nodes:,}") for fen, line in zip(POSITIONS, lines, strict=True)]
    print_table(["Position", ">Depth", ">Nodes"], rows)
    say(f"Evaluation: the network, with {network.kernel} kernels" if network else "Evaluation: hand-crafted (HCE)")
    say(f"{total} nodes {speed} nps")

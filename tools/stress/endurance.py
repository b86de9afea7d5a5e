"""A long `go infinite`: does memory stay flat, do the counters keep rising, and how soon is `stop` answered?

    python -m tools.stress.endurance --minutes 30
    python -m tools.stress.endurance --minutes 0     # only the latency of stop, over many short searches

It exits with 1 if memory grew, a counter fell, or a `stop` took longer than 10 ms. Run it on an idle machine.
"""

import argparse
import random
import statistics
import sys
import time

import psutil

from engine.board import START_FEN
from zermelo.client.players import OURSELVES, Player
from zermelo.client.uci import Info, UciClient

MEGABYTE = 1 << 20
STOP_MILLISECONDS = 10.0
# The threads' stacks are touched as the search gets deeper.
ALLOWED_GROWTH_MEGABYTES = 2.0
SAMPLES = 10
ANSWER_SECONDS = 60.0
SHORT_SEARCH_SECONDS = (0.02, 0.2)


def stop(engine: UciClient) -> tuple[float, tuple[Info, ...]]:
    """The milliseconds until `bestmove`, and the search's reports."""
    sent_at = engine.send(b"stop\n")
    answer = engine.expect(b"bestmove", ANSWER_SECONDS)
    return (answer.received_at - sent_at) * 1000, answer.infos


def endure(engine: UciClient, fen: str, minutes: float) -> bool:
    (process,) = psutil.Process().children()
    engine.send(f"position fen {fen}\ngo infinite\n".encode())
    memory = []
    for sample in range(1, SAMPLES + 1):
        time.sleep(minutes * 60 / SAMPLES)
        memory.append(process.memory_info().rss / MEGABYTE)
        print(f"after {minutes * sample / SAMPLES:.1f} minutes: {memory[-1]:.1f} MB resident", flush=True)
    latency, infos = stop(engine)
    series = [[info.number(name) or 0 for info in infos] for name in (b"nodes", b"time")]
    rising = all(values == sorted(values) for values in series)
    growth = max(memory) - memory[0]
    nodes, milliseconds = (values[-1] for values in series)
    print(f"memory grew by {growth:.1f} MB; counters {'never fell' if rising else 'FELL'}")
    print(f"{nodes:,} nodes ({nodes / 2**32:.2f} times 2^32) in {milliseconds:,} ms; stop took {latency:.2f} ms")
    return rising and growth <= ALLOWED_GROWTH_MEGABYTES and latency <= STOP_MILLISECONDS


def time_stops(engine: UciClient, fen: str, count: int) -> bool:
    chance = random.Random(0)
    latencies = []
    for _ in range(count):
        engine.send(f"position fen {fen}\ngo infinite\n".encode())
        time.sleep(chance.uniform(*SHORT_SEARCH_SECONDS))
        latencies.append(stop(engine)[0])
    print(f"stop, over {count} searches: median {statistics.median(latencies):.2f} ms, worst {max(latencies):.2f} ms")
    return max(latencies) <= STOP_MILLISECONDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=30, help="of the long search; 0 leaves it out")
    parser.add_argument("--stops", type=int, default=100, help="short searches to stop; 0 leaves them out")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--hash", type=int, default=64, help="megabytes")
    parser.add_argument("--option", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--fen", default=START_FEN)
    arguments = parser.parse_args()
    options = {"Threads": arguments.threads, "Hash": arguments.hash} | dict(o.split("=", 1) for o in arguments.option)
    with Player.of(OURSELVES, options).open() as engine:
        endured = not arguments.minutes or endure(engine, arguments.fen, arguments.minutes)
        stopped = not arguments.stops or time_stops(engine, arguments.fen, arguments.stops)
    sys.exit(not (endured and stopped))


if __name__ == "__main__":
    main()

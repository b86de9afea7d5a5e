"""A long `go infinite`: does memory stay flat, do the counters keep rising, and how soon is `stop` answered?

    python -m tools.stress.endurance --minutes 30
    python -m tools.stress.endurance --minutes 0     # only the latency of stop, over many short searches

It exits with 1 if memory grew, a counter fell, or a `stop` took longer than 10 ms. Run it on an idle machine.
"""

import argparse
import queue
import random
import statistics
import subprocess
import sys
import threading
import time

import psutil

from engine.board import START_FEN

MEGABYTE = 1 << 20
STOP_MILLISECONDS = 10.0
# The threads' stacks are touched as the search gets deeper.
ALLOWED_GROWTH_MEGABYTES = 2.0
SAMPLES = 10
ANSWER_SECONDS = 60.0
SHORT_SEARCH_SECONDS = (0.02, 0.2)


class Engine:
    def __init__(self, options: list[str], fen: str) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-m", "engine"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.counters: list[dict[str, int]] = []
        self._answers: queue.SimpleQueue[float] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        for option in options:
            self.send("setoption name " + option.replace("=", " value ", 1))
        self.send(f"position fen {fen}")
        self.milliseconds_to_answer("isready")

    def _listen(self) -> None:
        assert self.process.stdout
        for line in self.process.stdout:
            words = line.split()
            if words[0] in ("bestmove", "readyok"):
                self._answers.put(time.perf_counter())
            elif "nodes" in words:
                self.counters.append({name: int(words[words.index(name) + 1]) for name in ("depth", "nodes", "time")})

    def send(self, command: str) -> None:
        print(command, file=self.process.stdin, flush=True)

    def milliseconds_to_answer(self, command: str) -> float:
        sent = time.perf_counter()
        self.send(command)
        return (self._answers.get(timeout=ANSWER_SECONDS) - sent) * 1000


def endure(engine: Engine, minutes: float) -> bool:
    engine.send("go infinite")
    memory = []
    print("minutes  resident MB  depth           nodes")
    for sample in range(1, SAMPLES + 1):
        time.sleep(minutes * 60 / SAMPLES)
        memory.append(psutil.Process(engine.process.pid).memory_info().rss / MEGABYTE)
        last = engine.counters[-1]
        print(f"{minutes * sample / SAMPLES:7.1f}{memory[-1]:13.1f}{last['depth']:7}{last['nodes']:16,}", flush=True)
    latency = engine.milliseconds_to_answer("stop")
    series = [[report[name] for report in engine.counters] for name in ("nodes", "time")]
    rising = all(values == sorted(values) for values in series)
    growth = max(memory) - memory[0]
    nodes, milliseconds = (values[-1] for values in series)
    print(f"memory grew by {growth:.1f} MB; counters {'never fell' if rising else 'FELL'}")
    print(f"{nodes:,} nodes ({nodes / 2**32:.2f} times 2^32) in {milliseconds:,} ms; stop took {latency:.2f} ms")
    return rising and growth <= ALLOWED_GROWTH_MEGABYTES and latency <= STOP_MILLISECONDS


def time_stops(engine: Engine, count: int) -> bool:
    chance = random.Random(0)
    latencies = []
    for _ in range(count):
        engine.send("go infinite")
        time.sleep(chance.uniform(*SHORT_SEARCH_SECONDS))
        latencies.append(engine.milliseconds_to_answer("stop"))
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
    engine = Engine([f"Threads={arguments.threads}", f"Hash={arguments.hash}", *arguments.option], arguments.fen)
    try:
        endured = not arguments.minutes or endure(engine, arguments.minutes)
        stopped = not arguments.stops or time_stops(engine, arguments.stops)
    finally:
        engine.process.kill()
    sys.exit(not (endured and stopped))


if __name__ == "__main__":
    main()

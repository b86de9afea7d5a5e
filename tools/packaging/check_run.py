"""Uses an installed or unpacked Zermelo as a person would, on any system. It writes its files in the current folder."""

import argparse
import contextlib
import json
import os
import secrets
import shutil
import signal
import statistics
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator
from http.cookiejar import CookieJar
from pathlib import Path

import psutil

BENCH = Path(__file__).resolve().parents[2] / "tests/bench.txt"
GAME = '[White "Фёдор"]\n[Black "李"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n'
FIVE_PIECES = "8/8/4k3/3r4/4P3/8/3R4/4K3 w - - 0 1"  # Only the search can reach the tables of four.
PATIENCE_SECONDS = 120
INTERRUPTED, READER_GONE = 130, 141
ENDLESS_MATCH = ("match", "zermelo", "zermelo", "--tc", "600+0", "--games", "2", "--jobs", "1")


def expect(holds: object, failure: object) -> None:
    if not holds:
        sys.exit(f"FAILED: {failure}")


def wait_for(condition: Callable[[], object], failure: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        expect(time.monotonic() < deadline, failure)
        time.sleep(0.2)


def tell(engine: "subprocess.Popen[str]", commands: str, last: str) -> list[str]:
    """The lines up to the one that starts with `last`."""
    assert engine.stdin and engine.stdout
    print(commands, file=engine.stdin, flush=True)
    lines: list[str] = []
    while not lines or not lines[-1].startswith(last):
        lines.append(engine.stdout.readline())
        expect(lines[-1], f"it ended before {last}: {lines}")
    return lines


class Checks:
    def __init__(self, command: list[str], *, is_download: bool, expects_vectors: bool) -> None:
        self._expects_vectors = expects_vectors
        self._command = command
        program = Path(command[-1])
        launcher = [*command[:-1], str(program.with_stem("zermelo-app"))]
        self._app_command = launcher if is_download else [*command, "app"]
        self._mark = secrets.token_hex()

    @contextlib.contextmanager
    def _started(
        self, *arguments: str, command: list[str] | None = None, stderr: int | None = None
    ) -> Iterator["subprocess.Popen[str]"]:
        with subprocess.Popen(
            [*(command or self._command), *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            env=os.environ | {"ZERMELO_CHECK": self._mark},
            encoding="utf-8",
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    def _output(self, *arguments: str) -> str:
        with self._started(*arguments, stderr=subprocess.PIPE) as process:
            output, errors = process.communicate()
        expect(process.returncode == 0, f"{arguments} gave status {process.returncode}: {errors}")
        return output

    def _our_processes(self) -> list[psutil.Process]:
        """Known by a variable that they inherit, since under Wine a process is not its starter's child."""
        return [
            process
            for process in psutil.process_iter(["environ", "cmdline"])
            if (process.info["environ"] or {}).get("ZERMELO_CHECK") == self._mark
            and any(name in " ".join(process.info["cmdline"] or []) for name in ("zermelo", "python"))
        ]

    def start(self) -> str:
        seconds = []
        for _ in range(5):
            began = time.perf_counter()
            with self._started() as engine:
                tell(engine, "uci\nisready", "readyok")
                seconds.append(time.perf_counter() - began)
        return f"readyok after {statistics.median(seconds):.3f} s, the median of {len(seconds)} launches"

    def bench(self) -> str:
        result = json.loads(self._output("bench", "--json"))
        expect(result["nodes"] == int(BENCH.read_text()), f"{result} has another count than {BENCH}")
        expect(result["kernel"] != "baseline" or not self._expects_vectors, "it uses no AVX2 or NEON")
        return str(result)

    def perft(self) -> str:
        return self._output("perft", "--verify").splitlines()[-1]

    def suite(self) -> str:
        result = json.loads(self._output("suite", "--nodes", "2000", "--jobs", "2", "--at-least", "1", "--json"))
        return f"{result['solved']} solved"

    def review(self) -> str:
        Path("моя партия.pgn").write_text(GAME, encoding="utf-8")
        Path("обзор.html").write_text("an earlier review")
        output = self._output("review", "моя партия.pgn", "--depth", "4", "--html", "обзор.html")
        page = Path("обзор.html").read_text(encoding="utf-8")
        expect("Фёдор" in output and "李" in output, f"the names are not in {output}")
        expect(json.dumps("Фёдор") in page and "Qh4#" in page, "the page lacks the game")
        return f"a page of {len(page):,} letters"

    def tablebases(self) -> str:
        if not (tables := os.environ.get("ZERMELO_TEST_SYZYGY")):
            return "skipped: ZERMELO_TEST_SYZYGY names no folder"
        shutil.copytree(tables, "мои таблицы", copy_function=shutil.copyfile, dirs_exist_ok=True)
        with self._started() as engine:
            commands = f"setoption name SyzygyPath value мои таблицы\nposition fen {FIVE_PIECES}\ngo depth 8"
            lines = tell(engine, commands, "bestmove")
        hits = max((int(line.split(" tbhits ")[1].split()[0]) for line in lines if " tbhits " in line), default=0)
        expect(hits, lines)
        return f"{hits} hits"

    def pipe(self) -> str:
        with self._started("perft", "--depth", "2", stderr=subprocess.PIPE) as process:
            assert process.stdout and process.stderr
            process.stdout.close()
            errors = process.stderr.read()
            expect((process.wait(), errors) == (READER_GONE, ""), f"status {process.returncode}: {errors}")
        return "a closed pipe ends it quietly"

    def app(self) -> str:
        with self._started("--library", "библиотека.sqlite", command=self._app_command) as process:
            assert process.stdout
            address = next(word for line in process.stdout for word in line.split() if word.startswith("http://"))
            handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(CookieJar())
            with urllib.request.build_opener(*handlers).open(address, timeout=PATIENCE_SECONDS) as response:
                expect(b"Zermelo" in response.read(), "the app's page is not Zermelo's")
        wait_for(lambda: not self._our_processes(), "a process outlived the app")
        return f"{Path(self._app_command[-1]).name} serves its page, and killing it leaves no process"

    def interrupt(self) -> str:
        with self._started(*ENDLESS_MATCH, stderr=subprocess.PIPE) as process:
            wait_for(lambda: len(self._our_processes()) >= 3, "the match's engines did not start")
            process.send_signal(getattr(signal, "CTRL_BREAK_EVENT", signal.SIGINT))
            errors = process.communicate(timeout=PATIENCE_SECONDS)[1]
        expect(process.returncode == INTERRUPTED and "Traceback" not in errors, f"{process.returncode}: {errors}")
        wait_for(lambda: not self._our_processes(), "a process outlived the match")
        return "Ctrl-C ends a match quietly"

    def kill(self) -> str:
        with self._started(*ENDLESS_MATCH):
            wait_for(lambda: len(self._our_processes()) >= 3, "the match's engines did not start")
        wait_for(lambda: not self._our_processes(), "a process outlived its launcher")
        return "killing a match leaves no process"


def main() -> None:
    names = [name for name in vars(Checks) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=names)
    parser.add_argument("--download", action="store_true", help="the command's last word has zermelo-app beside it")
    parser.add_argument("--old-processor", action="store_true", help="accept the baseline kernels")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="what starts Zermelo")
    arguments = parser.parse_args()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # In the background it is ignored, also by children.
    command = arguments.command or ["zermelo"]
    checks = Checks(command, is_download=arguments.download, expects_vectors=not arguments.old_processor)
    for name in arguments.only or names:
        print(f"{name}: {getattr(checks, name)()}", flush=True)


if __name__ == "__main__":
    main()

"""Train a network on a graphics card, for a given time. It needs PyTorch, and CUDA's compiler nvcc on the path."""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.eval.nnue.file import DEFAULT_PATH, read_network
from tools.gpu.kernels import COMPILERS, Kernels
from tools.gpu.student import Student
from tools.gpu.teacher import Teacher
from tools.gpu.training import Plan, Training
from zermelo.formats.output import check_output, write_whole
from zermelo.training.datagen._games import random_starts
from zermelo.training.datagen.starts import read_starts
from zermelo.training.datagen.stockfish_file import read_stockfish_network
from zermelo.training.nnue.model import Growth, Model

GIVEN_FOR_EACH_RANDOM_START = 6


def train(flags: argparse.Namespace) -> None:
    check_output(flags.out, [flags.teacher, flags.start, *flags.games])
    growth = Growth(flags.width, flags.threat_width or 0, flags.king_buckets, flags.weight_step)
    model = growth.of(Model.of_file(read_network(flags.start)), flags.seed)
    teacher, starts = read_stockfish_network(flags.teacher), read_starts(flags.games)
    starts = np.concatenate([starts, random_starts(len(starts) // GIVEN_FOR_EACH_RANDOM_START, flags.seed)])
    with tempfile.TemporaryDirectory() as folder:
        kernels = Kernels(flags.device, Path(folder))
        student = Student(kernels, model)
        plan = Plan(flags.seconds, flags.batch, flags.rate, flags.seed)
        training = Training(kernels, Teacher(kernels, teacher), student, starts, plan)
        for report in training.run():
            print(f"{report.positions:,} positions in {report.seconds:.0f} s: loss {report.loss:.6f}", flush=True)
        model = student.model().by_activity(student.activity(training.next_batch()))
    write_whole(flags.out, model.to_file(f"labelled by {teacher.name}").encode())


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", type=Path, help="a .nnue file of Stockfish 15.1 to 17.1")
    parser.add_argument("games", type=Path, nargs="+", help="PGN files, whose positions the training games begin from")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--start", type=Path, default=Path(DEFAULT_PATH), help="the network to go on from")
    for flag in ("--width", "--threat-width", "--king-buckets", "--weight-step"):
        parser.add_argument(flag, type=int, help="as for `zermelo train network`")
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--batch", type=int, default=131072)
    parser.add_argument("--rate", type=float, default=0.001)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--device", choices=list(COMPILERS), default="cuda", help="`cpu` is for tests")
    flags = parser.parse_args(arguments)
    if not min(flags.seconds, flags.batch, flags.rate) > 0:
        parser.error("--seconds, --batch and --rate must be above 0")
    try:
        train(flags)
    except (InputError, FileNotFoundError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()

"""Holds the SPRT to fastchess's: both play the same games, and every LLR that fastchess prints is worked out again.

Usage: python -m tools.stress.sprt FASTCHESS OPENINGS.epd [--pairs N]
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from zermelo.match.statistics import MODELS, Sprt

NODES = (500, 400)
BOUNDS = (0, 5)
_REPORT = re.compile(r"Ptnml\(0-2\): (\[.*?\]).*?LLR: (\S+)", re.DOTALL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fastchess", type=Path)
    parser.add_argument("openings", type=Path)
    parser.add_argument("--pairs", type=int, default=40)
    flags = parser.parse_args()
    zermelo = Path(sys.executable).with_name("zermelo")
    with tempfile.TemporaryDirectory() as folder:

        def output(program: Path, arguments: str, *more: str) -> str:
            return subprocess.check_output([program, *arguments.split(), *more], cwd=folder, text=True)

        # Both play every opening of this book, so their order does not matter.
        Path(folder, "book.epd").write_text("\n".join(flags.openings.read_text().splitlines()[: flags.pairs]))
        for model in MODELS:
            theirs = output(
                flags.fastchess.absolute(),
                f"-rounds {flags.pairs} -repeat -openings file=book.epd format=epd -ratinginterval 1 "
                f"-sprt elo0={BOUNDS[0]} elo1={BOUNDS[1]} alpha=0.05 beta=0.05 model={model}",
                *(word for n in NODES for word in ("-engine", f"cmd={zermelo}", f"name={n}", f"nodes={n}")),
            )
            reports = [(json.loads(pairs), float(llr)) for pairs, llr in _REPORT.findall(theirs)]
            worst = max(abs(Sprt(*BOUNDS, model=model).llr(pairs) - llr) for pairs, llr in reports)
            ours = json.loads(
                output(
                    zermelo,
                    f"match zermelo zermelo --nodes-a {NODES[0]} --nodes-b {NODES[1]} --games {2 * flags.pairs} --json "
                    f"--openings book.epd --no-adjudication --sprt {BOUNDS[0]},{BOUNDS[1]} --sprt-model {model}",
                )
            )
            print(f"{model}: fastchess {reports[-1][0]} LLR {reports[-1][1]:.2f}")
            print(f"{model}: zermelo   {ours['pairs']} LLR {ours['sprt']['llr']:.2f}")
            print(f"{model}: over {len(reports)} reports, which round to 0.01, the LLRs differ by at most {worst:.4f}")


if __name__ == "__main__":
    main()

"""Writes the suites of this folder. Every count comes from python-chess, none from Zermelo."""

from collections.abc import Iterator, Mapping

from perft_data import files, positions
from zermelo.formats.fen import parse_fen
from zermelo.formats.output import whole_file
from zermelo.suites.perft_reference import count_paths

# A position is counted one ply deeper until it has this many paths, which keeps the whole run under a minute.
ENOUGH_PATHS = 60_000
HEADING = "# Written by `python -m perft_data.generate`. The counts are those of python-chess.\n"


def suite_lines(fens: Mapping[str, str], *, chess960: bool) -> Iterator[str]:
    for name, fen in fens.items():
        board = parse_fen(fen, chess960=chess960)
        counts = [count_paths(board, 1)]
        while 0 < counts[-1] < ENOUGH_PATHS:
            counts.append(count_paths(board, len(counts) + 1))
        # The rules treat the colours alike, so the mirror image has the same counts.
        operations = " ".join(f"D{depth} {count};" for depth, count in enumerate(counts, start=1))
        for image, suffix in ((board, ""), (board.mirror(), ", colours swapped")):
            yield f'{image.epd(shredder=chess960, en_passant="fen")} id "{name}{suffix}"; {operations}\n'


def main() -> None:
    for path, fens in ((files.STANDARD, positions.STANDARD), (files.CHESS960, positions.CHESS960)):
        with whole_file(path) as file:
            file.write(HEADING)
            file.writelines(suite_lines(fens, chess960=path == files.CHESS960))


if __name__ == "__main__":
    main()

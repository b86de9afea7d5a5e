"""Probing through libfathom, which is loaded at run time. The constants are those of its header, tbprobe.h."""

import contextlib
import ctypes
import glob
import os
import shutil
import sys
import tempfile
import weakref
from collections.abc import Callable, Collection, Iterator
from ctypes import c_bool, c_uint, c_void_p
from itertools import takewhile

import chess
from chess.syzygy import calc_key, normalize_tablename

from engine.board import Board
from engine.syzygy.distances import Distances, rough_distances
from engine.syzygy.folders import Survey
from engine.syzygy.layout import CHECKSUM_BYTES, DTZ, WDL
from engine.threads.spawn import process_lock

LIBRARY_NAME = {"win32": "libfathom.dll", "darwin": "libfathom.dylib"}.get(sys.platform, "libfathom.so")
PACKAGE_FOLDER = os.path.dirname(os.path.abspath(__file__))
SYSTEM_FOLDERS = ("/usr/local/lib", "/opt/homebrew/lib", "/usr/lib/*-linux-*", "/usr/lib64", "/usr/lib")
FAILED = 0xFFFFFFFF
DRAW = 2
STDERR = 2
MAX_RESULTS = 256  # TB_MAX_MOVES is less
# Shifts and masks: the outcome, the move's target, origin and promotion, and the distance.
RESULT_FIELDS = ((0, 0xF), (4, 0x3F), (10, 0x3F), (16, 0x7), (20, 0xFFF))
PROMOTIONS = ("", "q", "r", "b", "n")
# No piece on a square of the one row could attack a square of the other.
_QUIET_SQUARES = (("a2", "b2", "a3", "b3", "a4", "b4"), ("h7", "h6", "h5", "g6", "g5", "f5"))

# The library keeps its tables in globals, so a process has one set of them at a time.
_lock = process_lock()
_in_use: "weakref.WeakValueDictionary[frozenset[str], Fathom]" = weakref.WeakValueDictionary()


class Unavailable(Exception):
    """libfathom cannot be used. The message says why."""


def open_fathom(survey: Survey) -> "Fathom":
    """The library with these tables, shared with any other searcher that has the same. Raises Unavailable."""
    library = _load_library()
    key = frozenset(survey.files.values())
    with _lock:
        fathom = _in_use.get(key)
        if fathom is None:
            if _in_use:
                raise Unavailable("libfathom holds other tables, for another engine of this process")
            fathom = _in_use[key] = Fathom(library, survey)
    return fathom


def library_paths() -> list[str]:
    """The copy that downloads and wheels carry, then the system's. By a bare name, any folder could supply it."""
    folders = [glob.escape(PACKAGE_FOLDER), *(SYSTEM_FOLDERS if os.name == "posix" else ())]
    paths = [path for folder in folders for path in sorted(glob.glob(os.path.join(folder, f"{LIBRARY_NAME}*")))]
    return list(dict.fromkeys(map(os.path.realpath, paths)))


def _load_library() -> ctypes.CDLL:
    chosen = os.environ.get("ZERMELO_FATHOM")
    if chosen == "off":
        raise Unavailable("ZERMELO_FATHOM is off")
    for path in [os.path.abspath(chosen)] if chosen else library_paths():
        try:
            library = ctypes.CDLL(path)
            boards = [ctypes.c_uint64] * 8
            library.tb_init.argtypes, library.tb_init.restype = [ctypes.c_char_p], c_bool
            library.tb_probe_wdl_impl.argtypes = [*boards, c_uint, c_bool]
            library.tb_probe_root_impl.argtypes = [*boards, c_uint, c_uint, c_bool, c_void_p]
            library.tb_probe_wdl_impl.restype = library.tb_probe_root_impl.restype = c_uint
        except (OSError, AttributeError):
            continue
        return library
    raise Unavailable(f"ZERMELO_FATHOM is {chosen}, which is no libfathom" if chosen else "libfathom is not installed")


@contextlib.contextmanager
def _stderr_muted() -> Iterator[None]:
    """The library prints a `munmap` error for each table that it closes, even on success, and one for each blank."""
    with contextlib.ExitStack() as undo:
        with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:  # A process may have no stderr.
            kept = os.dup(STDERR)
            undo.callback(os.close, kept)
            undo.callback(os.dup2, kept, STDERR)
            os.dup2(nowhere.fileno(), STDERR)
        yield


class Fathom:
    def __init__(self, library: ctypes.CDLL, survey: Survey) -> None:
        self._library = library
        self._dtz_tables = set(survey.tables(DTZ))
        for folder in survey.folders:
            if os.pathsep in folder:
                raise Unavailable(f"libfathom cannot open {folder}, whose name has a {os.pathsep!r}")
        folders = [self._hide_damaged_files(survey), *survey.folders] if survey.damaged else survey.folders
        with _stderr_muted():
            if not library.tb_init(os.fsencode(os.pathsep.join(folders))):
                raise Unavailable("libfathom did not start")
            self.piece_count = c_uint.in_dll(library, "TB_LARGEST").value
            self._open_tables(survey)
        self.probe_address = ctypes.cast(library.tb_probe_wdl_impl, c_void_p).value or 0

    def _hide_damaged_files(self, survey: Survey) -> str:
        """A folder to come first, with a sound copy or else a blank under the name of each damaged file.

        The library takes whole folders, and prints or crashes on a damaged file. A blank it drops at the first probe.
        """
        try:
            folder = tempfile.mkdtemp(prefix="zermelo-syzygy-")
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            for name in survey.damaged:
                if name in survey.files:
                    shutil.copyfile(survey.files[name], os.path.join(folder, name))
                else:
                    with open(os.path.join(folder, name), "wb") as blank:
                        blank.write(bytes(CHECKSUM_BYTES))
        except OSError as error:
            raise Unavailable(f"the damaged files cannot be hidden from libfathom: {error.strerror}") from None
        return folder

    def _open_tables(self, survey: Survey) -> None:
        """A table is set up by its first probe, and Debian's build takes no lock for that: no search may be first."""
        for table, suffix in map(os.path.splitext, {*survey.files, *survey.damaged}):
            if suffix == WDL and len(table) - 1 <= self.piece_count:
                for board in _quiet_positions(table):
                    with contextlib.suppress(LookupError):
                        self._probe_wdl(board)

    def distances(self, board: Board, moves: Collection[int], is_late: Callable[[], bool]) -> Distances:
        """Raises LookupError if a table is missing. It is too quick to need `is_late`."""
        results, best = (c_uint * MAX_RESULTS)(), FAILED
        if table_name(board) in self._dtz_tables:  # A probe of a blank would make it drop the WDL table too.
            with _lock:
                best = self._library.tb_probe_root_impl(
                    *_pieces(board), board.halfmove_clock, board.en_passant or 0, board.white_to_move, results
                )
        if best == FAILED:
            return Distances(rough_distances(board, moves, self._probe_wdl), exact=False)
        found = {}
        for result in takewhile(lambda result: result != FAILED, results):
            outcome, target, origin, promotion, plies = (result >> shift & mask for shift, mask in RESULT_FIELDS)
            text = chess.SQUARE_NAMES[origin] + chess.SQUARE_NAMES[target] + PROMOTIONS[promotion]
            found[board.parse_move(text)] = plies * (1 if outcome > DRAW else -1)
        return Distances({move: found[move] for move in moves}, exact=True)

    def _probe_wdl(self, board: Board) -> int:
        """From 2 for a win down to -2."""
        outcome: int = self._library.tb_probe_wdl_impl(*_pieces(board), board.en_passant or 0, board.white_to_move)
        if outcome == FAILED:
            raise LookupError
        return outcome - DRAW


def table_name(board: Board) -> str:
    """Such as KQvKR, whichever side has the queen."""
    return normalize_tablename(calc_key(chess.Board(board.fen())))


def _pieces(board: Board) -> tuple[int, ...]:
    """White's, Black's, and then the kinds from kings down to pawns."""
    *kinds, white, black = board.bitboards
    return white, black, *reversed(kinds)


def _quiet_positions(table: str) -> list[Board]:
    """The table's material for each colour, with no capture to make, so that a probe cannot end in another table."""
    pieces = chess.Board(None)
    for letters, squares in zip((table.split("v")[0], table.split("v")[1].lower()), _QUIET_SQUARES, strict=True):
        for letter, square in zip(letters, squares, strict=False):
            pieces.set_piece_at(chess.parse_square(square), chess.Piece.from_symbol(letter))
    return [Board(pieces.fen()), Board(pieces.mirror().fen())]

"""Reading a FEN into bitboards. `Board` then judges whether they make a position."""

from engine.errors import InputError, quoted

PIECE_LETTERS = "PpNnBbRrQqKk"
FILE_LETTERS = "abcdefgh"
MAX_COUNTER = 1_000_000
_ROOK, _KING = 3, 5
_FIELDS = ("pieces", "side to move", "castling rights", "en passant square")


class PositionError(InputError):
    """A position that cannot be read or searched, or a move that cannot be played in it."""


class Setup:
    """The fields of a FEN. Castling rights that cannot be right are left out, with a line each in `warnings`."""

    def __init__(self, fen: str, chess960: bool) -> None:
        fields = fen.split()
        self.kinds = [0] * 6
        self.colours = [0, 0]
        self.warnings: list[str] = []
        if fields:
            self._read_pieces(fields[0])
        if len(fields) < len(_FIELDS):
            raise PositionError(f"the FEN ends before its {_FIELDS[len(fields)]}")
        if len(fields) > len(_FIELDS) + 2:
            raise PositionError(f"the FEN goes on after its move number, with {quoted(fields[6])}")
        if fields[1].lower() not in ("w", "b"):
            raise PositionError(f"the side to move in a FEN is w or b, not {quoted(fields[1])}")
        self.white_to_move = fields[1].lower() == "w"
        self.castling_rooks = self._read_castling(fields[2], chess960)
        self.en_passant = _read_en_passant(fields[3])
        self.halfmove_clock = _read_counter(fields[4], "halfmove clock") if len(fields) > 4 else 0
        self.fullmove_number = _read_counter(fields[5], "move number") if len(fields) > 5 else 1

    def _read_pieces(self, field: str) -> None:
        rows = field.split("/")
        if len(rows) != 8:
            raise PositionError(f"a FEN has 8 ranks, not {len(rows)}")
        for rank, row in zip(range(7, -1, -1), rows, strict=True):
            file = 0
            for letter in row:
                if letter in "12345678":
                    file += int(letter)
                    continue
                if letter not in PIECE_LETTERS:
                    raise PositionError(f"{quoted(letter)} on rank {rank + 1} of the FEN is not a piece")
                kind, colour = divmod(PIECE_LETTERS.index(letter), 2)
                self.kinds[kind] |= 1 << rank * 8 + file % 8
                self.colours[colour] |= 1 << rank * 8 + file % 8
                file += 1
            if file != 8:
                raise PositionError(f"rank {rank + 1} of the FEN has {file} squares, not 8")

    def _read_castling(self, field: str, chess960: bool) -> int:
        if field == "-":
            return 0
        if not field.isascii() or not set(field.lower()) <= set("kq" + FILE_LETTERS):
            raise PositionError(f"{quoted(field)} in the FEN are not castling rights")
        rooks: dict[tuple[bool, bool], int] = {}
        dropped = ""
        for letter in dict.fromkeys(field):
            found = self._castling_rook(letter, chess960)
            if found is None or rooks.setdefault((letter.isupper(), found[1]), found[0]) != found[0]:
                dropped += letter
        if dropped:
            squares = "home squares" if chess960 else "home squares of standard chess"
            self.warnings.append(f"dropped the castling rights {dropped}: king and rook are not on their {squares}")
        return sum(1 << square for square in rooks.values())

    def _castling_rook(self, letter: str, chess960: bool) -> tuple[int, bool] | None:
        """The square of the rook that a letter of X-FEN or Shredder-FEN means, and whether it is on the king's side."""
        colour = int(letter.islower())
        corner = 56 * colour
        kings, rooks = (
            [file for file in range(8) if (self.kinds[kind] & self.colours[colour]) >> corner + file & 1]
            for kind in (_KING, _ROOK)
        )
        if not chess960:
            rooks = [file for file in rooks if file in (0, 7) and kings == [4]]
        if not kings:
            return None
        if letter in "Kk":
            meant = [file for file in rooks if file > kings[0]][-1:]
        elif letter in "Qq":
            meant = [file for file in rooks if file < kings[0]][:1]
        else:
            meant = [file for file in rooks if FILE_LETTERS[file] == letter.lower()]
        return (corner + meant[0], meant[0] > kings[0]) if meant else None


def _read_en_passant(field: str) -> int | None:
    if field == "-":
        return None
    if len(field) != 2 or field[0] not in FILE_LETTERS + FILE_LETTERS.upper() or field[1] not in "12345678":
        raise PositionError(f"{quoted(field)} in the FEN is not an en passant square")
    return FILE_LETTERS.index(field[0].lower()) + 8 * (int(field[1]) - 1)


def _read_counter(field: str, name: str) -> int:
    if not (field.isascii() and field.isdigit()):
        raise PositionError(f"the {name} in a FEN is a whole number from 0, not {quoted(field)}")
    return min(int(field.lstrip("0")[: len(str(MAX_COUNTER))] or 0), MAX_COUNTER)

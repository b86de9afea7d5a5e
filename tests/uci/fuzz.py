"""Mutates FENs, moves and commands. A long run, best on the checked build: python -m tests.uci.fuzz SECONDS [SEED]"""

import random
import sys
import time

import chess

from engine.errors import InputError
from engine.searcher import Control, Request, Searcher
from engine.uci.parsing import Go, parse_option, parse_position, split_command
from tests.uci.client import Client

POSITIONS = [
    "startpos moves e2e4 d7d5 e4e5 f7f5 e5f6 g8h6 f6g7 e7e6 g7h8q 0000 g1f3",
    "fen r3k2r/1P4P1/8/3pP3/8/8/1p4p1/R3K2R w KQkq d6 99 80 moves e1g1",
    "fen r3k2r/1P4P1/8/3pP3/8/8/1p4p1/R3K2R w KQkq d6 0 1",
    "fen 1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/RR1K1R2 b FBgb - 0 1 moves e8b8 d1f1",
    "fen qqqqkqqq/qqqqqqqq/8/8/8/8/QQQQQQQQ/QQQQKQQQ w - - 0 1",
    "fen Q6Q/1Q4Q1/2Q2Q2/3Q4/4Q3/2Q3Q1/ppQ4Q/kb1QK1Q1 w - -",
    "fen 8/8/3k4/r1pP3K/8/8/8/8 w - c6 0 1",
]
COMMANDS = [
    "go wtime 30 btime 30 winc 1 binc 1 movestogo 2",
    "go ponder searchmoves e2e4 e1g1 b7a8n depth 3 nodes 500 mate 2 movetime 5",
    "setoption name MultiPV value 3",
    "setoption name UCI_Chess960 value true",
    "setoption name UCI_Elo value 900",
    "setoption name UCI_LimitStrength value false",
    "ucinewgame",
    "eval d",
    "d ponderhit",
    *(f"position {position}" for position in POSITIONS),
]
LETTERS = "PNBRQKpnbrqk12345678abcdefghABCDEFGHw/-0 "
ODDITIES = [*"\0\t\x7f9+.é²\uff11\u0130\u2028\udcff", "9" * 30, "1e999", "nan", " moves ", " value ", " 0000 "]


def mutated(chance, text):
    for _ in range(chance.choice([0, 1, 1, 1, 2, 2, 3, 8])):
        at = chance.randrange(len(text) + 1)
        other = chance.choice(COMMANDS)
        start = chance.randrange(len(other))
        new = chance.choice([*chance.choices(LETTERS, k=5), "", chance.choice(ODDITIES), other[start : start + 9]])
        text = text[:at] + new + text[at + chance.choice([0, 1, 1, 1, 1, 5]) :]
    return text


def fuzz_parsers(chance, searcher):
    """Any text is refused in one line, or is a position with the moves that python-chess finds. Says which."""
    split_command(mutated(chance, chance.choice(COMMANDS)))
    try:
        name, value = parse_option(mutated(chance, "name Move Overhead value 10"))
        searcher.option(name).parse(value)
    except InputError as error:
        assert str(error).isprintable()
    text = mutated(chance, chance.choice(POSITIONS))
    try:
        board = parse_position(text, chess960=chance.random() < 0.5)
    except InputError as error:
        assert str(error).isprintable(), text
        return False
    judge = chess.Board(board.fen(), chess960=board.chess960)
    assert sorted(map(board.move_text, board.legal_moves())) == sorted(move.uci() for move in judge.legal_moves), text
    request = Go(mutated(chance, chance.choice(COMMANDS[:2]))[2:]).request(board, Control())
    line = searcher.search(request._replace(nodes=200, infinite=False))[0]
    judge.variation_san(chess.Move.from_uci(board.move_text(move)) for move in line.moves)
    assert searcher.search(Request(board, Control(), nodes=200))[0].moves or not any(judge.legal_moves), text
    return True


def fuzz_process(chance, count):
    """The process lives through any commands, and answers each `go` once."""
    lines = [mutated(chance, chance.choice(COMMANDS)) for _ in range(count)]
    commands = [split_command(line) for line in lines]
    with Client() as zermelo:
        zermelo.write("\n".join([*lines, "stop"]).encode(errors="surrogateescape"))
        zermelo.process.stdin.close()
        said = zermelo.rest()
    assert not [line for line in said if " failed: " in line]
    assert sum(line.startswith("bestmove") for line in said) == sum(c is not None and c[0] == "go" for c in commands)


if __name__ == "__main__":
    chance, searcher = random.Random("".join(sys.argv[2:])), Searcher()
    deadline, rounds, accepted = time.monotonic() + float(sys.argv[1]), 0, 0
    while time.monotonic() < deadline:
        accepted += sum(fuzz_parsers(chance, searcher) for _ in range(2000))
        fuzz_process(chance, 1000)
        rounds += 1
    print(f"{rounds * 2000} positions, of which {accepted} were searched; {rounds * 1000} commands to a process")

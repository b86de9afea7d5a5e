"""A tiny UCI engine that misbehaves on request. It picks a legal move from the position alone, so games repeat.

Run as a script, it is the engine. Imported, `FAKE` is the command that starts it.
"""

import os
import shlex
import sys
import time
import zlib


def command_of(*words):
    """As a user of this system would type it."""
    return " ".join(f'"{word}"' for word in words) if sys.platform == "win32" else shlex.join(words)


FAKE = command_of(sys.executable, __file__)

FAULTS = "none crash hang late illegal resign null"
OPTIONS = {
    "Fault": ("combo", "none", " ".join(f"var {fault}" for fault in FAULTS.split())),
    "FaultFromMove": ("spin", "6", "min 0 max 1000"),
    "Score": ("spin", "50", "min -5000 max 5000"),
    "Hash": ("spin", "16", "min 1 max 64"),
    "Threads": ("spin", "2", "min 1 max 8"),
    "Noisy": ("check", "false", ""),
    "Ponder": ("check", "false", ""),
    "UCI_Chess960": ("check", "false", ""),
    "Log": ("string", "", ""),
    "Gate": ("string", "", ""),
    "Answers": ("string", "", ""),  # to the first `go` commands, separated by `;`, with `|` between one's lines
}


def chosen(board):
    moves = sorted(board.legal_moves, key=lambda move: move.uci())
    return moves[zlib.crc32(board.epd().encode()) % len(moves)] if moves else None


def best_move_line(board):
    board.push(move := chosen(board))
    reply = chosen(board)
    board.pop()
    return f"bestmove {move}" + (f" ponder {reply}" if reply else "")


def main():
    import chess

    settings = {name: default for name, (_, default, _) in OPTIONS.items()}
    board, played, root, held = chess.Board(), [], None, None
    sys.stdout.reconfigure(line_buffering=True)
    for line in sys.stdin:
        command, *words = line.split()
        if command == "setoption":
            settings[words[1]] = line.partition(" value ")[2].strip()
        if settings["Log"]:
            with open(settings["Log"], "a") as log:
                log.write(f"{os.getpid()} {line}")
        if command == "uci":
            print("id name Fake")
            for name, (kind, default, rest) in OPTIONS.items():
                if name not in sys.argv[1:]:
                    print(f"option name {name} type {kind} default {default} {rest}")
            print("uciok")
        elif command == "isready":
            print("readyok")
        elif command == "position":
            start, _, moves = " ".join(words).partition(" moves ")
            moves = moves.split()
            if start != root or moves[: len(played)] != played:
                fen = chess.STARTING_FEN if start == "startpos" else start.removeprefix("fen ")
                board, played, root = chess.Board(fen, chess960=settings["UCI_Chess960"] == "true"), [], start
            for move in moves[len(played) :]:
                board.push_uci(move)
            played = moves
        elif command == "go" and settings["Answers"]:
            answer, _, settings["Answers"] = settings["Answers"].partition(";")
            print(answer.replace("|", "\n"))
        elif command == "go":
            held = search(board, settings, pondering="ponder" in words)
        elif command in ("stop", "ponderhit") and held:
            print(held)
            held = None
        elif command == "quit":
            break


def search(board, settings, pondering):
    """Answer now, or return the answer that `stop` or `ponderhit` is to get."""
    fault = settings["Fault"] if board.fullmove_number >= int(settings["FaultFromMove"]) else "none"
    # A test holds games up by putting a file here.
    while os.path.exists(settings["Gate"]):
        time.sleep(0.02)
    if fault == "crash":
        os._exit(3)
    if fault == "hang":
        time.sleep(600)
    print(f"info depth 7 seldepth 9 score cp {settings['Score']} nodes 1")
    if settings["Noisy"] == "true":
        sys.stdout.buffer.write(b"\xff\xfe\r\n\ninfo string the score cp 9999\r\ninfo depth 8 currmove e2e4\nhello\n")
        print("grumble", file=sys.stderr)
    wrong = {"illegal": "bestmove a1a1", "resign": "bestmove (none)", "null": "bestmove 0000"}
    answer = wrong.get(fault) or (best_move_line(board) if any(board.legal_moves) else "bestmove (none)")
    if pondering or fault == "late":
        return answer
    print(answer)
    return None


if __name__ == "__main__":
    main()

"""`zermelo tree`: runs a textbook algorithm and shows its search."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.text import Text

from engine.errors import InputError
from zermelo.cli.options import Json, from_one_to
from zermelo.cli.output import note, print_json, stdout
from zermelo.formats.output import check_output, whole_file
from zermelo.formats.positions import parse_position
from zermelo.textbook.expectimax import RandomOpponent
from zermelo.textbook.game import UNLIMITED, Game
from zermelo.textbook.games.chess import Chess
from zermelo.textbook.games.dice import Dice
from zermelo.textbook.games.parsing import EXAMPLE, MAX_NESTING, has_chance, parse_tictactoe, parse_tree
from zermelo.textbook.games.tictactoe import TicTacToe
from zermelo.textbook.games.tree import Tree
from zermelo.textbook.mcts import DEFAULT_PLAYOUTS
from zermelo.textbook.view import terminal
from zermelo.textbook.view.data import to_json
from zermelo.textbook.view.page import to_html
from zermelo.textbook.view.record import Trace
from zermelo.textbook.view.trace import ALGORITHMS, DEFAULT_MAX_NODES, trace
from zermelo.textbook.view.watched import TooLargeError

GAMES = ("tictactoe", "dice", "chess")
CHESS_DEPTH = 2
CHESS_MAX_NODES = 250_000
"""Chess in plain Python is some twenty times slower than the other games."""
MOST = 10**12

app = typer.Typer()


def _count(flag: str, description: str, most: int = MOST) -> Any:
    return typer.Option(flag, callback=from_one_to(most), metavar="N", help=description)


@app.command()
def tree(
    position: Annotated[
        list[str] | None,
        typer.Argument(metavar="[POSITION]", help="A FEN, moves from the start, or both. For tictactoe: X../.O./..."),
    ] = None,
    values: Annotated[str | None, typer.Option(metavar="JSON", help=f"A tree of nested lists: {EXAMPLE}")] = None,
    game_name: Annotated[str | None, typer.Option("--game", metavar="NAME", help=", ".join(GAMES) + ".")] = None,
    algorithm: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=f"{', '.join(ALGORITHMS)}. By default alphabeta; with dice, expectimax."),
    ] = None,
    depth: Annotated[
        int | None, _count("--depth", f"Plies to look ahead. By default all; in chess, {CHESS_DEPTH}.", MAX_NESTING)
    ] = None,
    quiescence: Annotated[bool, typer.Option("--quiescence", help="Play out the captures past the depth.")] = False,
    killers: Annotated[bool, typer.Option("--killers", help="Try first the moves that caused cuts.")] = False,
    deepen: Annotated[bool, typer.Option("--deepen", help="Iterative deepening: depth 1, 2, 3 and so on.")] = False,
    playouts: Annotated[
        int | None, _count("--playouts", f"Games for mcts to play. By default {DEFAULT_PLAYOUTS}.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Seeds the random moves of mcts.")] = 0,
    nodes: Annotated[int | None, _count("--nodes", "Give up on a search of more positions than this.")] = None,
    unfold: Annotated[int | None, _count("--unfold", "Plies to draw in the terminal. By default a screenful.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="OUT", help="Write a page to step through.")] = None,
    savings: Annotated[
        bool, typer.Option("--savings", help="In place of a tree: the nodes that each idea saves the real engine.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Show a textbook search step by step. The root maximises; a branch is cut when alpha >= beta."""
    if savings:
        if any(flag is not None for flag in (values, game_name, algorithm, playouts, unfold, html)) or any(
            (quiescence, killers, deepen, seed)
        ):
            raise InputError("--savings takes only a chess POSITION, --depth, --nodes and --json")
        from zermelo.cli.savings import show_savings  # The textbook itself runs without the compiled core.

        show_savings(parse_position(" ".join(position or ())), depth, nodes, as_json)
        return

    game = _game(" ".join(position) if position else None, values, game_name)
    has_dice = isinstance(game, Dice) or (isinstance(game, Tree) and has_chance(game.values))
    name = _algorithm(algorithm, has_dice)
    if playouts is not None and name != "mcts":
        raise InputError("--playouts is for --algorithm mcts")
    if html:
        check_output(html, ())

    is_chess = isinstance(game, Chess)
    try:
        traced = trace(
            RandomOpponent(game) if name == "expectimax" and not has_dice else game,
            name,
            depth or (CHESS_DEPTH if is_chess else UNLIMITED),
            quiesce=quiescence,
            killers=killers,
            deepen=deepen,
            playouts=playouts or DEFAULT_PLAYOUTS,
            seed=seed,
            max_nodes=nodes or (CHESS_MAX_NODES if is_chess else DEFAULT_MAX_NODES),
        )
    except TooLargeError as error:
        advice = "fewer --playouts" if name == "mcts" else "a smaller --depth"
        raise InputError(f"{error}; ask for {advice}, or raise the limit with --nodes") from None

    if html:
        page = to_html(traced)
        with whole_file(html, ()) as stream:
            stream.write(page)
    if as_json:
        print_json(to_json(traced))
    else:
        _print_tree(traced, unfold)
    if html:
        note(f"Wrote {html}")


def _game(position: str | None, values: str | None, name: str | None) -> Game[Any]:
    if values is not None:
        if position is not None or name is not None:
            raise InputError("--values is a game in itself: give it without --game or a POSITION")
        return parse_tree(values)
    if name is None and position is None:
        raise InputError(f"nothing to search: give --values '{EXAMPLE}', --game tictactoe, or a chess POSITION")
    match _plain("chess" if name is None else name):
        case "chess":
            return Chess(parse_position(position or ""))
        case "tictactoe":
            return TicTacToe() if position is None else parse_tictactoe(position)
        case "dice" if position is None:
            return Dice()
        case "dice":
            raise InputError("the dice game takes no POSITION")
    raise InputError(f"there is no game {name!r}; choose from {', '.join(GAMES)}")


def _algorithm(name: str | None, has_dice: bool) -> str:
    if name is None:
        return "expectimax" if has_dice else "alphabeta"
    if has_dice and _plain(name) in ("minimax", "negamax", "alphabeta"):
        raise InputError(f"{_plain(name)} has no rule for chance nodes: use --algorithm expectimax or mcts")
    return _plain(name) if _plain(name) in ALGORITHMS else name


def _plain(name: str) -> str:
    """`Alpha-Beta` is `alphabeta`."""
    return re.sub(r"[\s_-]", "", name.lower())


def _print_tree(traced: Trace, plies: int | None) -> None:
    has_unicode = stdout.encoding.startswith("utf")
    for row in terminal.rows(traced, plies):
        stdout.print(row if has_unicode else Text(row.plain.translate(terminal.PLAIN_TEXT)), soft_wrap=True)

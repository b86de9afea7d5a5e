"""`zermelo tree`: runs a textbook algorithm and shows its search."""

from pathlib import Path
from typing import Annotated

import typer

from engine.errors import InputError
from zermelo.cli.options import Json, count_option
from zermelo.cli.output import note, print_json, stdout
from zermelo.formats.output import check_output, whole_file
from zermelo.formats.positions import parse_position
from zermelo.textbook import to_html, to_json
from zermelo.textbook.games.parsing import EXAMPLE, GAMES, MAX_NESTING, parse_game
from zermelo.textbook.mcts import DEFAULT_PLAYOUTS
from zermelo.textbook.view.terminal import TO_ASCII, rows
from zermelo.textbook.view.trace import ALGORITHMS, CHESS_DEPTH, trace_with_defaults

MOST = 10**12


def command(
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
        int | None, count_option("--depth", MAX_NESTING, f"Plies deep. By default all; in chess, {CHESS_DEPTH}.")
    ] = None,
    quiescence: Annotated[bool, typer.Option("--quiescence", help="Play out the captures past the depth.")] = False,
    killers: Annotated[bool, typer.Option("--killers", help="Try first the moves that caused cuts.")] = False,
    deepen: Annotated[bool, typer.Option("--deepen", help="Iterative deepening: depth 1, 2, 3 and so on.")] = False,
    playouts: Annotated[
        int | None, count_option("--playouts", MOST, f"Games for mcts to play. By default {DEFAULT_PLAYOUTS}.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Seeds the random moves of mcts.")] = 0,
    nodes: Annotated[int | None, count_option("--nodes", MOST, "Give up after this many positions.")] = None,
    unfold: Annotated[int | None, count_option("--unfold", MOST, "Plies to print. By default a screenful.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="OUT", help="Write a page to step through.")] = None,
    savings: Annotated[
        bool, typer.Option("--savings", help="In place of a tree: the nodes that each idea saves the real engine.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Show a textbook search step by step. The root maximises; a branch is cut when alpha >= beta."""
    text = " ".join(position) if position else None
    if savings:
        if {values, game_name, algorithm, playouts, unfold, html} != {None} or quiescence or killers or deepen or seed:
            raise InputError("--savings takes only a chess POSITION, --depth, --nodes and --json")
        from zermelo.cli.savings import show_savings  # The textbook itself runs without the compiled core.

        show_savings(parse_position(text or ""), depth, nodes, as_json)
        return

    game = parse_game(text, values, game_name, parse_position)
    if html:
        check_output(html, ())
    options = {"quiesce": quiescence, "killers": killers, "deepen": deepen, "seed": seed}
    traced = trace_with_defaults(game, algorithm, depth, playouts, nodes, **options)
    if html:
        with whole_file(html, ()) as stream:
            stream.write(to_html(traced))
    if as_json:
        print_json(to_json(traced))
    else:
        for row in rows(traced, unfold):
            stdout.print(row if stdout.encoding.startswith("utf") else row.plain.translate(TO_ASCII), soft_wrap=True)
    if html:
        note(f"Wrote {html}")

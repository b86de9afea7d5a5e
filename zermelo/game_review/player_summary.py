"""One player's report for a terminal."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from zermelo.display.chances import MEANING
from zermelo.game_review.player import FEWEST_FOR_A_TREND, Link, PlayerReport, Row
from zermelo.game_review.player_game import WON_CHANCE
from zermelo.game_review.summary import INDENT
from zermelo.words import counted

MOST_LINKS = 5
LONGEST_NAME = 34
HEADINGS = "Games     +/=/-  Score  Accuracy  Moves  Blunders  See games"
POINTS_MEANING = (
    "Lost: the expected score that these faults gave away, where a game is worth 1. "
    "Avoidable: the part that players of the same rating would have kept."
)


def player_summary(report: PlayerReport) -> Iterator[Text]:
    results = f"{report['wins']} won, {report['draws']} drawn, {report['losses']} lost"
    yield Text(f"{report['name']}: {counted(report['games'], 'game')}, {results}", "bold")
    yield Text(f"Score {_whole(report['score'], '%')} of the points, accuracy {_whole(report['accuracy'])} out of 100")
    tables = {
        "Colour": report["colours"],
        "Opening as White": [row for row in report["openings"] if row["colour"] == "white"],
        "Opening as Black": [row for row in report["openings"] if row["colour"] == "black"],
        "Phase": report["phases"],
        "Time left": report["time_left"],
    }
    rows = [row for table in tables.values() for row in table]
    width = min(LONGEST_NAME, max(map(len, [*tables, *(row["name"] for row in rows)])))
    for title, table in tables.items():
        if table:
            yield from (Text(), Text(f"{INDENT}{title:{width}}  {HEADINGS}", "bold"))
            yield from (_row(row, width) for row in table)
    if any(row["few"] for row in rows):
        yield Text(f"\n{INDENT}* Fewer than {FEWEST_FOR_A_TREND} games: too few for a trend.", "dim")
    yield from _themes(report)
    yield from _won_positions(report)
    yield Text()


def _row(row: Row, width: int) -> Text:
    games, results = f"{row['games']}{'*' if row['few'] else ' '}", f"{row['wins']}/{row['draws']}/{row['losses']}"
    numbers = [str(link["game"]) for link in row["links"]]
    return Text(
        f"{INDENT}{row['name']:{width}.{width}}  {games:>6}{results:>9}{_whole(row['score'], '%'):>7}"
        f"{_whole(row['accuracy']):>10}{row['moves']:>7}{row['blunders']:>10}  {_some(numbers, ' ')}",
        "dim" if row["few"] else "",
    )


def _themes(report: PlayerReport) -> Iterator[Text]:
    if not report["themes"]:
        return
    width = max(len("Theme"), *(len(row["name"]) for row in report["themes"]))
    yield from (Text(), Text(f"{INDENT}{'Theme':{width}}  Avoidable   Lost  Allowed  Missed  See", "bold"))
    for row in report["themes"]:
        yield Text(
            f"{INDENT}{row['name']:{width}}  {row['avoidable_points']:>9.2f}{row['points_lost']:>7.2f}"
            f"{row['allowed']:>9}{row['missed']:>8}  {_places(row['allowed_in'] + row['missed_in'])}"
        )
    yield Text(f"{INDENT}{POINTS_MEANING}", "dim")


def _won_positions(report: PlayerReport) -> Iterator[Text]:
    games, not_won = report["won_positions"]["games"], report["won_positions"]["not_won"]
    if games:
        title = f"Won positions not won: {len(not_won)} of {counted(games, 'game')}"
        yield from (
            Text(),
            Text.assemble(INDENT, (title, "bold"), f" with an expected score of {WON_CHANCE:.0f}% or more"),
        )
        yield from (Text(f"{INDENT}Game {link['game']}, last won before {link['move']}") for link in not_won)
        yield Text(f"{INDENT}{MEANING}", "dim")


def _places(links: Sequence[Link]) -> str:
    return _some([f"game {link['game']}: {link['move']}" for link in links], ", ", most=3)


def _some(words: Sequence[str], separator: str, most: int = MOST_LINKS) -> str:
    return separator.join([*words[:most], *["..."] * (len(words) > most)])


def _whole(number: float | None, unit: str = "") -> str:
    return "-" if number is None else f"{number:.0f}{unit}"

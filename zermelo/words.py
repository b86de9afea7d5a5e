"""Words that messages in every part of Zermelo are made of."""

import chess


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 game`, `1,000 games`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def side_name(colour: chess.Color) -> str:
    return chess.COLOR_NAMES[colour].capitalize()

"""The engine's answer to the offer of a draw."""

from zermelo.play.game import Game

# In percentage points of the engine's winning chances.
BETTER, WORSE = 55.0, 35.0
LONG_GAME = 30  # moves
FEW_PIECES = 12


def reason_to_play_on(game: Game, chances: float) -> str | None:
    """None if it accepts: when it is clearly worse, or no better late in the game."""
    if chances > BETTER:
        return "it thinks that it stands better"
    if game.board.fullmove_number > LONG_GAME or game.board.occupied.bit_count() <= FEW_PIECES:
        return None
    # An engine that plays for traps, as it does at odds, is often behind by design.
    return None if chances < WORSE and game.setup.rating is None else "there is still much to play for"

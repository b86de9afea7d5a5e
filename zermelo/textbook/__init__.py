"""Game-tree search in plain Python, for reading. Nothing here uses the compiled core.

Read in this order:

    game.py          what the algorithms need to know about a game
    minimax.py       minimax and negamax, to the end of the game or to a depth limit
    alphabeta.py     the same value from fewer leaves
    quiescence.py    no position is judged in the middle of an exchange
    killers.py       a guess at which move will cause a cut
    search.py        all of the above with iterative deepening: an engine in miniature
    expectimax.py    dice, and opponents who move at random
    mcts.py          Monte Carlo tree search
    exact.py         fractions for those two, which add scores up
    games/           typed trees, tic-tac-toe, a dice game, chess

`view/` watches these functions run and draws what they did. They do not know about it, and you need not.
"""

from zermelo.textbook.alphabeta import alphabeta, best_case_leaves
from zermelo.textbook.expectimax import RandomOpponent, expectimax
from zermelo.textbook.game import ChanceGame, Game, Player, Result, TacticalGame
from zermelo.textbook.games.chess import MATE, Chess
from zermelo.textbook.games.dice import Dice
from zermelo.textbook.games.tictactoe import TicTacToe
from zermelo.textbook.games.tree import Tree
from zermelo.textbook.killers import Killers
from zermelo.textbook.mcts import mcts
from zermelo.textbook.minimax import minimax, negamax
from zermelo.textbook.quiescence import Quiet, quiescence
from zermelo.textbook.search import iterative_deepening, search
from zermelo.textbook.view.data import to_json
from zermelo.textbook.view.page import to_html
from zermelo.textbook.view.record import Trace
from zermelo.textbook.view.terminal import to_text
from zermelo.textbook.view.trace import trace

__all__ = [
    "MATE",
    "ChanceGame",
    "Chess",
    "Dice",
    "Game",
    "Killers",
    "Player",
    "Quiet",
    "RandomOpponent",
    "Result",
    "TacticalGame",
    "TicTacToe",
    "Trace",
    "Tree",
    "alphabeta",
    "best_case_leaves",
    "expectimax",
    "iterative_deepening",
    "mcts",
    "minimax",
    "negamax",
    "quiescence",
    "search",
    "to_html",
    "to_json",
    "to_text",
    "trace",
]

import io
import json
import math
import random

import chess.pgn
import pytest

from engine.threads.scores import EVEN_CHANCE
from zermelo.cli.main import invoke
from zermelo.training.curves.wdl import fit_chances, observations

GAME = '[Result "0-1"]\n\n1. e4 {book} d5 {-1.00/9 0.1s} 2. exd5 {+2.00/9} Qxd5 {+M3/9} 3. Nc3 {+9.00/9} 0-1\n\n'


def test_the_fit_finds_the_model_that_made_the_results():
    rng = random.Random(0)

    def observed(score, pieces):
        win, loss = (1 / (1 + math.exp((180 - lead) / (40 + 2 * pieces))) for lead in (score, -score))
        return score, pieces, rng.choices([1, -1, 0], [win, loss, 1 - win - loss])[0]

    fitted = fit_chances(observed(rng.randint(-500, 500), rng.randint(4, 32)) for _ in range(20_000))
    assert fitted == pytest.approx((180, 40, 2), rel=0.12)


def test_scores_are_read_for_the_mover():
    game = chess.pgn.read_game(io.StringIO(GAME))
    assert list(observations(game)) == [(-EVEN_CHANCE, 32, 1), (2 * EVEN_CHANCE, 32, -1)]


def test_the_command_counts_its_games_and_refuses_too_few(tmp_path, capsys):
    (tmp_path / "few.pgn").write_text(GAME)
    assert invoke(["train", "chances", str(tmp_path / "few.pgn")]) == 2
    assert "too few" in capsys.readouterr().err
    (tmp_path / "many.pgn").write_text(GAME * 30 + GAME.replace("0-1", "1/2-1/2") * 30)
    assert invoke(["train", "chances", str(tmp_path / "many.pgn"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["games"] == 60


@pytest.mark.parametrize("leader", chess.COLORS)
def test_the_command_says_how_often_a_lead_was_won(tmp_path, capsys, leader):
    scores, win = (("+1.00", "-1.05"), "1-0") if leader else (("-1.05", "+1.00"), "0-1")
    results = [win] * 25 + ["1/2-1/2"] * 50 + [win[::-1]] * 25
    games = (f'[Result "{end}"]\n\n1. e4 {{{scores[0]}/9}} e5 {{{scores[1]}/9}} {end}\n\n' for end in results)
    (tmp_path / "games.pgn").write_text("".join(games))
    assert invoke(["train", "chances", str(tmp_path / "games.pgn")]) == 0
    # The margin is that of 100 games, not of 200 positions: 1.96 * sqrt(0.25 * 0.75 / 100).
    assert capsys.readouterr().out.splitlines()[4:] == ["At +1.00 the curve in use says 51%, and 25% ± 8% were won."]

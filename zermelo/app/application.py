"""The page, and all that answers it."""

import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict

import chess.svg
import flask

from engine.human.file import HIGHEST_RATING
from engine.human.levels import HIGHEST_ELO, LOWEST_ELO
from zermelo.app import analysis, games, imports, playing, practice, variations
from zermelo.app.guards import guard
from zermelo.app.workspace import Workspace
from zermelo.game_review.page import templates
from zermelo.game_review.page_data import Data
from zermelo.library.background import BackgroundReviews, progress
from zermelo.play.start import ODDS


@contextmanager
def application(workspace: Workspace, token: str) -> Iterator[flask.Flask]:
    """Its engines and its background work end with the block."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns of every request that waits for a thread.
    app, library, pages = flask.Flask(__name__, static_folder=None), workspace.library, templates("zermelo.app")
    pages.globals["knight"] = chess.svg.PIECES["N"]
    guard(app, token)
    with ExitStack() as stack:
        stack.enter_context(BackgroundReviews(library, workspace.review_limit, workspace.options))
        importer = stack.enter_context(closing(imports.Importer(library)))
        table = stack.enter_context(closing(playing.Table(workspace)))
        judge, searcher = (stack.enter_context(workspace.new_engine()) for _ in range(2))
        one_judgement = threading.Lock()
        for routes in (
            analysis.routes(workspace, judge, one_judgement, searcher),
            games.routes(workspace, pages),
            imports.routes(importer),
            playing.routes(workspace, table),
            practice.routes(workspace, judge, one_judgement),
            variations.routes(workspace),
        ):
            app.register_blueprint(routes)

        @app.get("/")
        def page() -> bytes:
            served = workspace.served and asdict(workspace.served)
            limits = {"lowest_elo": LOWEST_ELO, "highest_elo": HIGHEST_ELO, "highest_rating": HIGHEST_RATING}
            text = pages.get_template("app.html").render(served=served, rating=workspace.rating(), odds=ODDS, **limits)
            return text.encode(errors="replace")

        @app.post("/status")
        def status() -> Data:
            return {"reviews": progress(library), "importing": importer.status()}

        yield app

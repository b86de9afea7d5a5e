"""Options by python-chess's rules: some are configured for good, some hold for one call, and some it manages itself."""

import logging
from collections.abc import Mapping

import chess.engine
from chess.engine import ConfigMapping, EngineError, UciOptionMap

from engine.errors import InputError
from engine.searcher import Searcher
from engine.searcher.options import Value

LOGGER = logging.getLogger("zermelo")


def opponent_options(opponent: chess.engine.Opponent | None) -> ConfigMapping:
    if opponent is None:
        return {}
    kind = "computer" if opponent.is_engine else "human"
    return {"UCI_Opponent": f"{opponent.title or 'none'} {opponent.rating or 'none'} {kind} {opponent.name or ''}"}


class Settings:
    """One call's options are undone only when a later call does without them, so that a loop sets them once."""

    def __init__(self, searcher: Searcher) -> None:
        self.searcher = searcher
        self.configured = dict(searcher.values)
        self._overridden: set[str] = set()

    def declared(self) -> UciOptionMap[chess.engine.Option]:
        return UciOptionMap(
            (name, chess.engine.Option(name, option.kind, option.default, option.lowest, option.highest, []))
            for name, option in self.searcher.options.items()
        )

    def configure(self, options: ConfigMapping) -> None:
        """Set these for good; if one is refused, none of them."""
        self.configured.update(self.use(options))
        self._overridden.clear()

    def use(self, options: ConfigMapping) -> Mapping[str, Value]:
        """Put these in force, and the configured values of all others."""
        if not options and not self._overridden:
            return {}
        try:
            values = dict(self._parsed(name, value) for name, value in options.items())
            restored = {name: self.configured[name] for name in self._overridden - values.keys()}
            self._overridden |= {name for name, value in values.items() if value is not None}
            for name, value in (restored | values).items():
                if not self.searcher.holds(name, value):
                    self.searcher.set_option(name, value)
            self._overridden -= restored.keys()
        except InputError as error:
            raise EngineError(str(error)) from None
        return values

    def line_count(self, multipv: int | None) -> int:
        try:
            return 1 if multipv is None else int(self.searcher.option("MultiPV").parse(multipv) or 1)
        except InputError as error:
            raise EngineError(str(error)) from None

    def _parsed(self, name: str, value: object) -> tuple[str, Value]:
        try:
            option = self.searcher.option(name)
        except InputError as error:
            raise InputError(f"{error} (the options are {', '.join(self.searcher.options)})") from None
        if option.name.lower() in chess.engine.MANAGED_OPTIONS:
            raise InputError(f"cannot set {option.name}, which is automatically managed")
        return option.name, option.parse(value)

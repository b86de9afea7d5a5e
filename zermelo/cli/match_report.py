"""The standing of a match, as a line, as tables and as JSON."""

from dataclasses import dataclass

from zermelo.cli.output import print_table, say
from zermelo.formats.records import Skipped
from zermelo.match.results import FORFEITS, Ending, Scoreboard
from zermelo.match.settings import Match
from zermelo.match.statistics import Sprt, estimate

PAIR_RESULTS = ("0-2", "0.5-1.5", "1-1", "1.5-0.5", "2-0")
SPRT_VERDICTS = {"H0": "H0 accepted", "H1": "H1 accepted", None: "undecided"}


@dataclass
class Standing:
    """All that is known of a match so far."""

    match: Match
    scoreboard: Scoreboard
    sprt: Sprt | None
    skipped: list[Skipped]
    interrupted: bool = False

    def is_decided(self) -> bool:
        return self.sprt is not None and self.sprt.verdict(self.scoreboard.pairs) is not None

    def brief(self) -> str:
        count = self.scoreboard
        parts = [f"+{count.wins} ={count.draws} -{count.losses}"]
        if lead := estimate(count.pairs):
            parts.append(f"Elo {lead.elo:+.0f} +/- {lead.margin:.0f}")
        if self.sprt:
            parts.append(f"LLR {self.sprt.llr(count.pairs):.2f} ({self.sprt.model})")
        return ", ".join(parts)

    def show(self) -> None:
        count = self.scoreboard
        first, second = self.match.sides
        state = ", interrupted" if self.interrupted else ""
        say(f"{first} v {second}: {count.games} game{'s' * (count.games != 1)}{state}", style="bold")
        if count.score is None:
            return
        say()
        records = [
            (count.wins, count.draws, count.losses),
            (count.losses, count.draws, count.wins),
        ]
        scores = [count.score, 1 - count.score]
        print_table(
            ["Engine", "Limit", ">Won", ">Drawn", ">Lost", ">Score", "Forfeits"],
            (
                (side, side.allowance, *record, f"{score:.1%}", self._forfeits(index))
                for index, (side, record, score) in enumerate(zip(self.match.sides, records, scores, strict=True))
            ),
        )
        say()
        say("Endings: " + ", ".join(f"{ending.words} {games}" for ending, games in count.endings.most_common()))
        say("Pairs: " + ", ".join(f"{name}: {pairs}" for name, pairs in zip(PAIR_RESULTS, count.pairs, strict=True)))
        if self.skipped:
            say(f"Openings skipped: {len(self.skipped)}")
        if lead := estimate(count.pairs):
            caveat = " (rough: every pair ended alike)" if lead.rough else ""
            say(f"Elo {lead.elo:+.1f} +/- {lead.margin:.1f} (95%) for {first}{caveat}", style="bold")
        if test := self.sprt:
            say(
                f"SPRT {test.elo0:g} v {test.elo1:g} ({test.model} Elo): LLR {test.llr(count.pairs):.2f} "
                f"({test.lower:.2f}, {test.upper:.2f}), {SPRT_VERDICTS[test.verdict(count.pairs)]}",
                style="bold",
            )

    def as_json(self) -> dict[str, object]:
        count = self.scoreboard
        lead = estimate(count.pairs)
        return {
            "elo": lead and lead.elo,
            "margin": lead and lead.margin,
            "superiority": lead and lead.superiority,
            "rough": lead and lead.rough,
            "games": count.games,
            "wins": count.wins,
            "draws": count.draws,
            "losses": count.losses,
            "score": count.score,
            "pairs": count.pairs,
            "endings": {ending.value: count.endings[ending] for ending in Ending},
            "forfeits": {cause.value: count.endings[cause] for cause in FORFEITS},
            "engines": [
                {
                    "name": str(side),
                    "command": side.player.command,
                    "options": dict(side.player.options),
                    "limit": str(side.allowance),
                    "forfeits": {cause.value: forfeits[cause] for cause in FORFEITS},
                }
                for side, forfeits in zip(self.match.sides, count.forfeits, strict=True)
            ],
            "sprt": self.sprt and self._sprt_as_json(self.sprt),
            "skipped": [record.as_json() for record in self.skipped],
            "interrupted": self.interrupted,
        }

    def _sprt_as_json(self, test: Sprt) -> dict[str, object]:
        return {
            "elo0": test.elo0,
            "elo1": test.elo1,
            "model": test.model,
            "llr": test.llr(self.scoreboard.pairs),
            "lower": test.lower,
            "upper": test.upper,
            "accepted": test.verdict(self.scoreboard.pairs),
        }

    def _forfeits(self, side: int) -> str:
        return ", ".join(f"{cause.words} {count}" for cause, count in self.scoreboard.forfeits[side].items()) or "none"

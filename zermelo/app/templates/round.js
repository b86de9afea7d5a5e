// A round of practice on the board. The server judges each try, and keeps the answer until the position is over.

// `remark` is about the latest try or hint.
const drill = { round: null, remark: null };

const askRound = (what, more) => ask(`practice/${what}`, { round: drill.round.id, ...more });

// Moves that are new on the board, from the ply `from` on, play themselves.
function showRound({ round, game }, remark = null, from = Infinity) {
  if (state.view !== VIEWS.round) return;
  if (round.is_over) {
    finishedRound = round;
    return visit({ view: "practice" });
  }
  Object.assign(drill, { round, remark });
  state.flipped = round.puzzle.side === "black";
  openGame(linked(game));
  playLine(game.positions.slice(Math.min(from, lastPly())));
  if (round.puzzle.is_over && !byId("typed").matches(":focus")) byId("next").focus({ preventScroll: true });
}

async function attempt(move) {
  const from = lastPly() + 1, answer = await askRound("attempt", { move });
  const wrong = { isWrong: true, words: `${answer.san} is not it. ${answer.drawback ?? "There is a better move."}` };
  showRound(answer, answer.isCorrect ? { words: "✓ Right. Now find the next move." } : wrong, from);
  revealCard();
}

async function hintInRound() {
  if (drill.round.puzzle.is_over) return;
  const answer = await askRound("hint");
  showRound(answer, { words: `Move the piece on ${answer.squareName}.` });
  pick(answer.square);
}

async function reveal() {
  const from = lastPly() + 1;
  if (!drill.round.puzzle.is_over) showRound(await askRound("reveal"), null, from);
}

const nextPuzzle = async () => drill.round.puzzle.is_over && showRound(await askRound("next"));

function roundProgress({ number, size, results }) {
  const dot = (_, index) => html("i", { class: results[index]?.outcome ?? (index + 1 === number ? "current" : "") });
  return html("p", { class: "progress" }, html("span", { class: "faint" }, `Position ${number} of ${size}`),
    html("span", { class: "dots", "aria-hidden": "true" }, Array.from({ length: size }, dot)));
}

function openTask({ side, played, has_failed: hasFailed }) {
  const { remark } = drill;
  return [
    html("h2", {}, `${capital(side)} to move`),
    html("p", { class: `advice${remark?.isWrong ? " problem" : ""}` }, remark?.words ?? ["You played ", html("b", {}, played), ". Find the better move."]),
    hasFailed && html("p", { class: "faint" }, "This one counts as missed, and will come back soon. Keep trying."),
    html("p", { class: "actions" }, action("round-hint", "Hint", "Counts as a miss (H)", hintInRound),
      action("answer", "Show answer", "Counts as a miss (A)", reveal), endButton()),
  ];
}

function closedTask({ has_failed: hasFailed, played, advice, themes, peers, due, game, ply, moves, solution }) {
  const { number, size } = drill.round, other = moves.findIndex(({ uci }, index) => uci !== solution[index].uci);
  return [
    html("h2", { class: hasFailed ? "" : "praise" }, hasFailed ? "The answer" : "✓ Solved"),
    other >= 0 && html("p", { id: "as-good" }, `${moves[other].san} is good too. The review's move is ${solution[other].san}.`),
    html("p", { class: "advice" }, "You played ", html("b", {}, played), `. ${advice}`, themes.map((theme) => [" ", html("span", { class: "tag" }, theme)])),
    peers && html("p", { class: "peers" }, peers.text),
    html("p", { class: "actions" }, action("next", number < size ? "Next" : "See the result", "(N)", nextPuzzle, { class: "primary" }),
      action("in-game", "See the game", "The round waits for you", () => visit({ game, ply: ply + 1 })), number < size && endButton()),
    engineLine(state.game.positions.slice(1), "Solution"),
    due && html("p", { class: "faint" }, `It ${comesBack(due)}.`),
  ];
}

const endButton = () => action("end-round", "End round", "Stop here, and see the result", async () => showRound(await askRound("end")));

VIEWS.round = {
  tab: "practice",
  keys: { ...STEP_KEYS, ...MOVING_KEYS, h: telling(hintInRound), a: telling(reveal), n: telling(nextPuzzle), ArrowDown: telling(nextPuzzle) },
  card: () => [roundProgress(drill.round), (drill.round.puzzle.is_over ? closedTask : openTask)(drill.round.puzzle)],
  tint: () => (drill.round.puzzle.has_failed ? "blunder" : drill.round.puzzle.is_over ? "best" : ""),
  refusal: () => (drill.round.puzzle.is_over ? "This position is over." : state.at.next ? "Go to the last move first (End)." : ""),
  move: attempt,
  async load() {
    const answer = await ask("practice/current");
    return answer.round ? answer : { redirect: "practice" };
  },
  open: (_, answer) => showRound(answer),
};

// Beside a position: the engine's lines as they deepen, and what people of the player's rating would play.

// Until the reader chooses, it is on for an analysis and off for a game.
const engine = { isWanted: null, search: null, isPressed: false };

const isEngineOn = () => engine.isWanted ?? Boolean(state.game.isAnalysis);
const stopEngine = () => engine.search?.abort();

function engineArrow(at) {
  const move = isEngineOn() && at.searched?.lines[0]?.moves[0];
  return move && { ...move, kind: "better" };
}

function switchEngine() {
  engine.isWanted = !isEngineOn();
  show(state.at, state.tip);
  if (engine.isWanted) byId("lines").scrollIntoView({ block: "nearest" });
}

// One JSON object on each line.
async function readLines(response, take) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    if (lines.length) take(JSON.parse(lines.at(-1)));
  }
}

async function startEngine() {
  if (!isEngineOn()) return;
  const { at } = state, asked = positionOf(at), { signal } = (engine.search = new AbortController());
  async function askPeople() {
    at.people ??= await ask("people", asked, { signal });
    drawEngine();
  }
  function take(searched) {
    const best = engineArrow(at)?.uci;
    if (searched.depth < (at.searched?.depth ?? 0)) return;
    at.searched = searched;
    drawEngine();
    drawBar();
    if (engineArrow(at)?.uci !== best && !state.picked && byId("promotion").hidden) drawBoard();
  }
  try {
    await Promise.all([askPeople(), send("lines", asked, { signal }).then((response) => readLines(response, take))]);
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

// A click on one of these moves plays the line up to it, and keeps it.
function lineButtons(at, moves, name) {
  return moves.map((move, index) => {
    const click = telling(() => keep([...movesTo(at), ...moves.slice(0, index + 1).map(({ uci }) => uci)]), say);
    return filled(moveButton({ ...move, count: at.count + index + 1 }, !index, click), { id: `${name}-${index}` });
  });
}

// A move that has a verdict keeps its score and mark: the one search of all people's moves is shorter than its own.
function asJudged(at, move) {
  const judged = follow(at, [move.uci]);
  return judged?.verdict ? { ...move, score: judged.score, mark: judged.mark } : move;
}

function drawEngine() {
  const { at } = state, { searched, people } = at;
  byId("engine-switch").ariaPressed = isEngineOn();
  byId("engine").hidden = !isEngineOn();
  if (engine.isPressed) return;
  const depth = searched?.lines.length ? `depth ${searched.depth}${searched.isFinal ? "" : "…"}` : searched ? "the game is over" : "thinking…";
  refill(byId("lines"), html("h3", {}, "Engine ", html("span", { id: "depth", class: "faint" }, depth)),
    searched?.lines.map((line, rank) => html("p", { class: "line" }, html("b", { class: "score" }, line.score), lineButtons(at, line.moves, `line-${rank}`))));
  refill(byId("people"), html("h3", {}, `Of 100 players rated ${people?.rating ?? byId("your-rating").textContent}`),
    people?.moves.map((move) => asJudged(at, move)).map((move, rank) => html("p", { class: "line choice" }, lineButtons(at, [move], `choice-${rank}`),
      html("span", { class: "bar" }, html("i", { style: `width: ${100 * move.chance}%` })),
      html("b", {}, Math.round(100 * move.chance) || "<1"), html("small", { class: "score faint" }, move.score))));
}

byId("engine-switch").addEventListener("click", switchEngine);
// A button that is replaced between the press and the release gets no click.
byId("engine").addEventListener("pointerdown", () => (engine.isPressed = true));
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => setTimeout(() => (engine.isPressed = false)));

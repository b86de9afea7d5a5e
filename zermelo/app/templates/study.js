// A game of the library on the board, with its review. A move that is tried is kept as a variation, and is judged.

const SETTLED_MS = 150; // on one position, before the engine is asked about it

// By game, and then by the moves that lead to a position: what has been learnt of it since the page was opened.
const learnt = new Map();
let settleTimer = null;

function learntAt(moves, number = state.game.number) {
  if (!learnt.has(number)) learnt.set(number, new Map());
  const ofGame = learnt.get(number), key = moves.join(" ");
  if (!ofGame.has(key)) ofGame.set(key, { moves });
  return ofGame.get(key);
}

function apply({ isTried, judged }, position) {
  position.isTried = isTried;
  if (!judged || position.verdict) return;
  Object.assign(position, structuredClone(judged));
  linkEngineLines(position);
}

function openStudy(game) {
  linked(game);
  for (const facts of learnt.get(game.number)?.values() ?? []) {
    const position = follow(game.positions[0], facts.moves);
    if (position && !position.owner) apply(facts, position);
  }
  openGame(game);
}

// The same game as the server now has it, at the end of these moves.
function reopen(game, moves) {
  const scrolled = byId("moves").scrollTop;
  openStudy(game);
  byId("moves").scrollTop = scrolled;
  go(follow(game.positions[0], moves) ?? game.positions[0]);
}

const isStudying = (game) => state.game === game && state.view.isStudy;

async function keep(moves, move) {
  const { game } = state, answer = await ask("keep", { game: game.number, moves: moves.join(" "), move });
  learntAt(answer.moves, answer.game.number).isTried = true;
  if (!isStudying(game)) return;
  reopen(answer.game, answer.moves);
  await judge(state.at);
  revealCard();
}

async function judge(position) {
  const { game } = state, facts = learntAt(movesTo(position));
  if (!position.previous || position.verdict || position.owner || position.uci === "0000") return;
  facts.asked ??= ask("try", { game: game.number, moves: facts.moves.slice(0, -1).join(" "), move: position.uci });
  facts.judged = await facts.asked.finally(() => (facts.asked = null));
  apply(facts, position);
  if (!isStudying(game)) return;
  drawMoves();
  drawStudy();
  if (state.at === position && !state.picked && byId("promotion").hidden) drawBoard();
}

function isKept(position) {
  const line = `${movesTo(position).join(" ")} `, isOfFile = position.kind === "game" && position.ply <= state.game.plies;
  return !position.owner && !isOfFile && state.game.kept.some((kept) => `${kept} `.startsWith(line));
}

async function forget() {
  const { at, game } = state, moves = movesTo(at);
  if (!isKept(at)) return;
  const answer = await ask("forget", { game: game.number, moves: moves.join(" ") });
  if (isStudying(game)) reopen(answer, moves.slice(0, -1));
}

async function reloadStudy() {
  const { game } = state, answer = await ask("game", { game: game.number });
  if (isStudying(game) && (answer.review !== game.review || answer.side !== game.side)) reopen(answer, movesTo(state.at));
}

async function askForReview() {
  await ask("review", { game: state.game.number });
  await reloadStudy();
  watchStatus();
}

function reviewNote() {
  const { review, reviewError, number } = state.game, { reviews } = activity;
  if (review === "failed") return html("p", { class: "problem" }, `The review failed: ${reviewError}`);
  const progress = html("progress", { value: reviews?.game === number ? reviews.share : 0 });
  return review === "waiting" && html("label", { id: "awaited", class: "field faint" }, "Reviewing this game…", progress);
}

function studyCard(at) {
  const starts = !at.previous && !state.game.isReviewed && state.game.title && html("p", { class: "actions" },
    action("paste", "Paste FEN or PGN", "Analyse another position or game (O)", openOpener),
    action("set-up", "Set up a position", "Put the pieces on the board by hand", () => visit({ view: "setup" })));
  return [verdictParts(at), starts, reviewNote()];
}

const fenOnBoard = async () => (await ask("position", positionOf(state.at))).fen;

async function copyFen() {
  const fen = await fenOnBoard();
  await navigator.clipboard.writeText(fen).then(() => say("The FEN is copied."), () => say(fen));
}

async function setSide(side) {
  await ask("side", { game: state.game.number, side });
  await reloadStudy();
}

function drawMenu() {
  const { number: game, side, review, plies, isReviewed } = state.game;
  refill(byId("menu"),
    isKept(state.at) && action("forget", `Delete the line from ${numbered(state.at)}`, "(Delete)", forget),
    action("play-here", "Play from here", "", async () => playFrom(await fenOnBoard())),
    action("edit-position", "Change this position", "", async () => visit({ view: "setup", fen: await fenOnBoard() })),
    action("copy-fen", "Copy FEN", "", copyFen),
    action("open-other", "Paste FEN or PGN", "(O)", openOpener),
    isReviewed && action("practise", "Practise this game", "(P)", practiseGame),
    plies > 0 && ["none", "failed"].includes(review) && action("ask-review", "Review this game", "", askForReview),
    plies > 0 && ["white", "black"].map((own) => own !== side && action(`was-${own}`, `I played ${capital(own)}`, "", () => setSide(own))),
    game > 0 && action("export-game", "Export PGN", "", () => download("games.pgn", { game })),
    game > 0 && action("delete-game", "Delete this game", "", async () => (await deleteGames({ game }, 1)) && visit({ view: "games" })));
}

const practiseGame = () => startRound({ game: state.game.number, size: 20, early: true });

function openOpener() {
  byId("opener").querySelector(".problem").textContent = "";
  byId("opener").showModal();
  byId("source").select();
}

async function analyseText(text) {
  const { number, plies } = await ask("analysis", { text });
  await visit({ game: number, ply: plies });
}

VIEWS.game = {
  ...REVIEW,
  isStudy: true,
  get tab() {
    return state.game.isAnalysis ? "analyse" : "games";
  },
  get greeting() {
    return state.game.isReviewed ? REVIEW.greeting : "Move a piece. Each move that you try is judged, and is kept.";
  },
  keys: {
    ...REVIEW.keys, ...MOVING_KEYS, e: () => switchEngine(), o: openOpener, p: telling(practiseGame), Delete: telling(forget),
    PageDown: () => openNeighbour(1), PageUp: () => openNeighbour(-1),
  },
  card: studyCard,
  arrow: (at) => arrowAt(at) ?? engineArrow(at),
  move: (move) => keep(movesTo(state.at), move),
  place: () => ({ ...(state.game.number ? { game: state.game.number } : { view: "analyse" }), ...placeOnBoard() }),
  load(place) {
    const asked = place.get("game") ?? String(served?.ids[0]);
    if (!/^\d{1,15}$/.test(asked)) throw new Error(`The library has no game ${asked}.`);
    return ask("game", { game: Number(asked) });
  },
  open(place, game) {
    if (game.number !== state.game?.number) state.flipped = game.side === "black";
    openStudy(game);
    showPlace(place);
    document.title = `${byId("title").textContent} · Zermelo`;
    if (game.review === "waiting") telling(askForReview)();
  },
  close() {
    clearTimeout(settleTimer);
    stopEngine();
  },
};
VIEWS.analyse = Object.assign(Object.create(VIEWS.game), { load: () => ask("analysis") });

document.addEventListener("shown", () => {
  if (!state.view.isStudy) return;
  clearTimeout(settleTimer);
  stopEngine();
  drawEngine();
  settleTimer = setTimeout(telling(() => Promise.all([judge(state.at), startEngine()]), say), SETTLED_MS);
});
byId("menu").addEventListener("beforetoggle", (event) => event.newState === "open" && drawMenu());
byId("menu").addEventListener("toggle", (event) => event.newState === "open" && byId("menu").firstElementChild.focus());
byId("menu").addEventListener("click", () => byId("menu").hidePopover(), { capture: true });
onSubmit(byId("opener").querySelector("form"), async () => {
  await analyseText(byId("source").value);
  byId("opener").close();
});

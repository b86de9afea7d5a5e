// Moving through a game and its lines.

const PLAYING_MS = 800; // between the moves of a line that plays itself

let playingTimer = null;

function openGame(game) {
  Object.assign(state, { game, at: null, tip: null });
  drawHeading();
  drawPlayers();
  drawGraph();
  drawMoves();
  byId("fault").disabled = !game.positions.some(isFault);
}

function show(position, tip = position) {
  const from = state.at;
  clearTimeout(playingTimer);
  Object.assign(state, { at: position, tip, picked: null });
  state.game.place = position.ply;
  drawBoard();
  if (from && position.previous === from) slide(position.squares);
  else if (from?.previous === position) slide(from.squares.toReversed());
  drawStudy();
  document.dispatchEvent(new Event("shown"));
}

// All but the board, so that it may be called while a piece is being dragged.
function drawStudy() {
  const { at, tip, game, view } = state, isAside = tip.kind !== "game";
  drawCard();
  markMove();
  byId("first").disabled = byId("back").disabled = !at.previous;
  byId("last").disabled = !at.next && !isAside;
  byId("forward").disabled = !nextPosition();
  byId("fault").hidden = isAside || !game.isReviewed;
  byId("leave").hidden = !isAside;
  view.drawn?.();
}

// After a step back, forward is along the same line again.
function nextPosition() {
  const { at, tip } = state;
  return pathTo(tip).find((each) => each.previous === at) ?? at.next ?? (at.kind === "game" ? undefined : at.reply?.[0]);
}

function go(position, tip = position) {
  if (!position) return;
  show(position, tip);
  noteAddress();
}

// A line is forgotten only behind the move where it leaves the game.
function stepBack() {
  const { at, tip } = state;
  go(at.previous, at.kind === "game" ? at.previous : tip);
}

function stepForward() {
  const next = nextPosition();
  go(next, pathTo(state.tip).includes(next) ? state.tip : next);
}

const positionAt = (ply) => state.game.positions[Math.max(0, Math.min(ply, lastPly()))];
const goToPly = (ply) => go(positionAt(ply));

function goToNext(wanted, direction = 1) {
  const count = state.game.positions.length;
  for (let distance = 1; distance <= count; distance++) {
    const ply = (state.at.ply + direction * distance + count) % count;
    if (wanted(state.game.positions[ply])) return goToPly(ply);
  }
}

// To the move that an engine's line is about, or to where a variation left the game.
function leaveLine() {
  const judged = state.tip.owner ?? state.tip;
  go(pathTo(judged).findLast((position) => position.kind === "game"));
}

function playLine([move, ...rest]) {
  go(move);
  if (rest.length) playingTimer = setTimeout(() => playLine(rest), PLAYING_MS);
}

function playReason() {
  const line = (state.at.owner ?? state.at).reason?.line;
  if (!line?.length) return;
  go(line[0].previous.owner ?? line[0].previous);
  playLine(line);
  byId("board").scrollIntoView({ block: "nearest" });
}

function flip() {
  state.flipped = !state.flipped;
  drawPlayers();
  drawBoard();
}

const STEPS = {
  first: () => goToPly(0),
  back: stepBack,
  forward: stepForward,
  last: () => goToPly(lastPly()),
  fault: () => goToNext(isFault),
  leave: leaveLine,
  flip,
};
const STEP_KEYS = { Home: STEPS.first, ArrowLeft: stepBack, ArrowRight: stepForward, End: STEPS.last, f: flip };

// What the saved page and the app have in common when they show a game with its verdicts.
const REVIEW = {
  card: verdictParts,
  arrow: arrowAt,
  besidePlayer: reviewFigures,
  greeting: "Use the arrow keys, or pick a move or a point of the graph.",
  keys: {
    ...STEP_KEYS,
    ArrowDown: STEPS.fault,
    ArrowUp: () => goToNext(isFault, -1),
    w: () => goToNext((position) => position.isWorst),
    s: playReason,
    Escape: leaveLine,
  },
};

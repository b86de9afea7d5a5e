// Moving a piece by click, drag or keyboard. A view that takes moves has `move(text)`, and `refusal()` for when it does not.

const DRAG_THRESHOLD = 5; // pixels

function say(words) {
  byId("status").textContent = words;
}

function legalMoves(position) {
  return (position.legal ??= ask("moves", positionOf(position)).then(({ moves }) => moves, (error) => {
    position.legal = null;
    say(error.message);
    return [];
  }));
}

async function makeMove(text) {
  const from = state.at, typed = byId("typed"), refusal = state.view.refusal?.();
  if (refusal) return say(refusal);
  typed.value = "";
  try {
    await state.view.move(text);
  } catch (error) {
    if (state.at === from) show(from, state.tip);
    say(error.message);
  }
}

const pointAt = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(byId("board").getScreenCTM().inverse());

function squareAt(event) {
  const { x, y } = pointAt(event), [column, row] = [Math.floor(x / SQUARE), Math.floor(y / SQUARE)];
  if (Math.min(column, row) < 0 || Math.max(column, row) > LAST) return null;
  return state.flipped ? 8 * row + LAST - column : 8 * (LAST - row) + column;
}

function isMovable(square) {
  const symbol = piecesAt(state.at)[square], { view } = state;
  if (!symbol || view.edit) return Boolean(symbol);
  return Boolean(view.move) && !view.refusal?.() && sideOf(symbol) === sideToMove(state.at);
}

async function pick(square) {
  const picked = (state.picked = { square });
  drawBoard();
  if (!state.view.move) return;
  const moves = (await legalMoves(state.at)).filter((move) => move.from === square);
  picked.targets = [...new Set(moves.map((move) => move.targets[0]))];
  if (state.picked === picked) filled(byId("drawing"), {}, picked.targets.map(target));
}

// Whether a legal move goes from the one square to the other. The piece goes there before the server has answered.
async function putDown(from, to) {
  const position = state.at;
  const moves = (await legalMoves(position)).filter((move) => move.from === from && move.targets.includes(to));
  if (!moves.length || state.at !== position) return false;
  state.picked = null;
  drawBoard();
  pieceOn(to)?.remove();
  filled(pieceOn(from), corner(to));
  if (moves[0].promotion) offerPromotion(moves);
  else makeMove(moves[0].uci);
  return true;
}

function offerPromotion(moves) {
  const chooser = byId("promotion");
  refill(chooser, moves.map(({ uci, promotion }) =>
    html("button", { "aria-label": PIECE_NAMES[promotion.toLowerCase()], click: () => makeMove(uci) }, pieceIcon(promotion))));
  chooser.hidden = false;
  chooser.firstElementChild.focus({ preventScroll: true });
}

async function release({ square, held, drags, mayDrag }, end) {
  if (state.view.edit) return state.view.edit(square, drags ? end : square);
  if (drags && end === square) return drawBoard();
  const from = drags ? square : held;
  if (from !== undefined && from !== end && (await putDown(from, end))) return;
  if (!drags && mayDrag && square !== held) return pick(square);
  state.picked = null;
  drawBoard();
  if (state.view.move && !mayDrag && held === undefined && piecesAt(state.at)[square]) {
    say(state.view.refusal?.() || `It is ${capital(sideToMove(state.at))}'s move.`);
  }
}

function listenToBoard() {
  const board = byId("board");
  let press = null;
  // A finger on a piece drags it. Anywhere else it scrolls the page.
  board.addEventListener("touchstart", (event) => isMovable(squareAt(event.touches[0])) && event.preventDefault(), { passive: false });
  board.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    const square = squareAt(event);
    if (!byId("promotion").hidden) return show(state.at, state.tip);
    board.setPointerCapture(event.pointerId);
    press = { square, x: event.clientX, y: event.clientY, held: state.picked?.square, mayDrag: isMovable(square) };
  });
  board.addEventListener("pointermove", (event) => {
    if (!press?.mayDrag || (!press.drags && Math.hypot(event.clientX - press.x, event.clientY - press.y) < DRAG_THRESHOLD)) return;
    if (!press.drags) pick(press.square);
    press.drags = true;
    const { x, y } = pointAt(event), piece = pieceOn(press.square);
    if (piece) byId("drawing").append(filled(piece, { x: x - SQUARE / 2, y: y - SQUARE / 2 }));
  });
  board.addEventListener("pointerup", (event) => {
    if (press) release(press, squareAt(event));
    press = null;
  });
  board.addEventListener("pointercancel", () => {
    press = null;
    drawBoard();
  });
}

// On a small screen the card may lie below the window.
function revealCard() {
  byId("verdict").querySelector(".advice")?.scrollIntoView({ block: "nearest" });
  byId("verdict").querySelector("h2")?.scrollIntoView({ block: "nearest" });
}

const MOVING_KEYS = { m: () => byId("typed").focus() };

listenToBoard();
document.addEventListener("shown", () => {
  byId("promotion").hidden = true;
  say("");
});
document.addEventListener("arrived", () => byId("typing").reset());
onSubmit(byId("typing"), () => byId("typed").value.trim() && makeMove(byId("typed").value));
byId("typed").addEventListener("keydown", (event) => event.key === "Escape" && event.target.blur());

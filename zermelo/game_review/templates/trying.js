// The reader's own moves, by click, drag or keyboard. The server knows the rules and the scores, and has the engine.

const DRAG_THRESHOLD = 5; // pixels
const STOPPED = "The engine does not answer. Is zermelo review --serve still running?";

const say = (words) => (byId("status").textContent = words);

async function ask(what, position, more = {}) {
  const moves = pathTo(position).slice(1).map((move) => move.uci).join(" ");
  const body = JSON.stringify({ game: state.game.listing.number, moves, ...more });
  // The page's own query holds the server's token.
  const response = await fetch(what + location.search, { method: "POST", headers: { "Content-Type": "application/json" }, body }).catch(() => null);
  if (!response) throw new Error(STOPPED);
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (answer.error) throw new Error(answer.error);
  return answer;
}

async function legalMoves(position) {
  try {
    return (position.legal ??= (await ask("moves", position)).moves);
  } catch (error) {
    say(error.message);
    return [];
  }
}

async function tryMove(text) {
  const from = state.at;
  say("Thinking…");
  try {
    const answer = await ask("try", from, { move: text });
    if (state.at !== from) return;
    byId("typed").value = "";
    go(triedFrom(from, answer));
  } catch (error) {
    if (state.at !== from) return;
    show(from);
    say(error.message);
  }
}

function triedFrom(from, answer) {
  const played = from.kind === "game" && from.next?.uci === answer.uci && from.next;
  if (played && !state.practice) return played;
  answer.isOfGame = Boolean(played);
  link([answer], from, { kind: "tried", ply: from.ply });
  answer.next = answer.reply?.[0];
  if (from === state.practice?.position && !isFault(answer)) state.practice.solve();
  return answer;
}

function pointAt(event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(byId("board").getScreenCTM().inverse());
}

function squareAt(event) {
  const { x, y } = pointAt(event), [column, row] = [Math.floor(x / SQUARE), Math.floor(y / SQUARE)];
  if (Math.min(column, row) < 0 || Math.max(column, row) > LAST) return null;
  return state.flipped ? 8 * row + LAST - column : 8 * (LAST - row) + column;
}

function isMovable(square) {
  const symbol = piecesAt(state.at)[square];
  return Boolean(symbol) && sideOf(symbol) === sideToMove(state.at);
}

const pieceOn = (square) => byId("drawing").querySelector(`use[data-square="${square}"]`);

async function pick(square) {
  const picked = (state.picked = { square });
  drawBoard();
  const moves = (await legalMoves(state.at)).filter((move) => move.from === square);
  picked.targets = [...new Set(moves.map((move) => move.targets[0]))];
  if (state.picked === picked) filled(byId("drawing"), {}, picked.targets.map(target));
}

// Whether a legal move goes from the one square to the other.
async function putDown(from, to) {
  const position = state.at;
  const moves = (await legalMoves(position)).filter((move) => move.from === from && move.targets.includes(to));
  if (!moves.length || state.at !== position) return false;
  state.picked = null;
  drawBoard();
  if (from !== to) pieceOn(to)?.remove();
  filled(pieceOn(from), corner(to), []);
  if (moves[0].promotion) offerPromotion(moves);
  else tryMove(moves[0].uci);
  return true;
}

function offerPromotion(moves) {
  const chooser = byId("promotion");
  refill(chooser, moves.map(({ uci, promotion }) => html("button", { "aria-label": PIECE_NAMES[promotion.toLowerCase()], click: () => tryMove(uci) },
    svg("svg", { viewBox: `0 0 ${SQUARE} ${SQUARE}` }, svg("use", { href: drawingOf(promotion) })))));
  chooser.hidden = false;
  chooser.firstElementChild.focus();
}

function listenToBoard() {
  const board = byId("board");
  let press = null;
  board.classList.add("live");
  // A finger on a piece drags it. Anywhere else it scrolls the page.
  board.addEventListener("touchstart", (event) => isMovable(squareAt(event.touches[0])) && event.preventDefault(), { passive: false });
  board.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    const square = squareAt(event);
    if (!byId("promotion").hidden) return show(state.at);
    board.setPointerCapture(event.pointerId);
    press = { square, x: event.clientX, y: event.clientY, held: state.picked?.square, mayDrag: isMovable(square) };
  });
  board.addEventListener("pointermove", (event) => {
    if (!press?.mayDrag || (!press.drags && Math.hypot(event.clientX - press.x, event.clientY - press.y) < DRAG_THRESHOLD)) return;
    if (!press.drags) pick(press.square);
    press.drags = true;
    const { x, y } = pointAt(event), piece = pieceOn(press.square);
    if (piece) byId("drawing").append(filled(piece, { x: x - SQUARE / 2, y: y - SQUARE / 2 }, []));
  });
  board.addEventListener("pointerup", async (event) => {
    if (!press) return;
    const { square, held, drags, mayDrag } = press, end = squareAt(event);
    press = null;
    if (drags && end === square) return drawBoard();
    const from = drags ? square : held;
    if (from !== undefined && from !== end && (await putDown(from, end))) return;
    if (!drags && mayDrag && square !== held) return pick(square);
    state.picked = null;
    drawBoard();
    if (!mayDrag && held === undefined && piecesAt(state.at)[square]) say(`It is ${capital(sideToMove(state.at))}'s move.`);
  });
  board.addEventListener("pointercancel", () => {
    press = null;
    drawBoard();
  });
}

listenToBoard();
document.addEventListener("shown", () => {
  byId("promotion").hidden = true;
  say("");
});
byId("typing").addEventListener("submit", (event) => {
  event.preventDefault();
  if (byId("typed").value.trim()) tryMove(byId("typed").value);
});
byId("typed").addEventListener("keydown", (event) => event.key === "Escape" && event.target.blur());
BOARD_KEYS.m = () => byId("typed").focus();

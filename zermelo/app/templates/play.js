// A game against Zermelo. After every request the server tells the whole of it again.

const PAWN_UNITS = { p: 1, n: 3, b: 3, r: 5, q: 9, k: 0 };

// `told` is the server's latest word. An answer to an earlier request than the last is out of date.
const play = { told: null, hint: null, requests: 0 };

const isMyTurn = () => play.told.turn === play.told.side;

async function askPlay(what, body) {
  const request = ++play.requests;
  try {
    const told = await ask(`play/${what}`, body);
    if (request === play.requests && state.view === VIEWS.play) showPlay(told);
  } catch (error) {
    // Another tab may have moved, and a refusal must not lose the engine's answer.
    if (what !== "state" && what !== "reply" && error.message !== STOPPED) await askPlay("state");
    throw error;
  }
}

function showPlay(told) {
  const before = play.told, wasAt = state.at, hadMoves = before?.game.positions.length;
  Object.assign(play, { told: { ...told, heardAt: performance.now() }, hint: null });
  openGame(linked(told.game));
  const last = positionAt(Infinity);
  show(last);
  if (wasAt && told.game.positions.length === hadMoves + 1 && mover(last) !== told.side) slide(last.squares);
  runClocks(play.told, telling(() => askPlay("state")));
  if (!told.turn && before?.turn) {
    revealCard();
    byId("review-game")?.focus({ preventScroll: true });
  }
  if (told.turn && !isMyTurn()) telling(askPlay)("reply");
}

async function askHint() {
  if (!isMyTurn()) return;
  const { told } = play;
  say("Looking…");
  const hint = await ask("play/hint");
  if (play.told !== told || state.view !== VIEWS.play) return;
  play.hint = hint;
  show(positionAt(Infinity));
}

const takeBack = () => play.told.canTakeBack && askPlay("undo");
const resign = async () => (await confirmed("Resign this game?", "Resign")) && askPlay("resign");
const reviewPlayed = async () => visit(await ask("play/shelve"));

function playCard() {
  const { turn, side, winner, words, canTakeBack } = play.told;
  const heading = turn ? (isMyTurn() ? "Your move" : "Zermelo is thinking…") : !winner ? "Draw" : winner === side ? "You won" : "Zermelo won";
  const undo = action("undo", "Take back", "Take back your last move (U)", takeBack, { disabled: !canTakeBack });
  const another = action("new", "New game", "Choose a level, a colour and a clock (N)", () => visit({ view: "new" }));
  return [
    html("h2", {}, heading),
    html("p", { class: "advice" }, play.hint?.words ?? words),
    html("p", { class: "actions" }, turn ? [
      action("hint", "Hint", "Show the best move (H)", askHint, { disabled: !isMyTurn() }),
      undo,
      action("draw", "Offer draw", "Offer a draw", () => askPlay("draw"), { disabled: !isMyTurn() }),
      action("resign", "Resign", "Give up the game", resign),
      another,
    ] : [lastPly() > 0 && action("review-game", "Review the game", "See where it turned", reviewPlayed, { class: "primary" }), another, undo]),
  ];
}

function besidePlayerInPlay(side) {
  const units = (symbol) => (symbol ? PAWN_UNITS[symbol.toLowerCase()] * (sideOf(symbol) === side ? 1 : -1) : 0);
  const lead = piecesAt(positionAt(Infinity)).reduce((sum, symbol) => sum + units(symbol), 0);
  return [lead > 0 && html("span", { class: "rating", title: "Ahead in material" }, `+${lead}`), play.told.clocks && clockOf(play.told, side)];
}

VIEWS.play = {
  tab: "play",
  keys: { ...STEP_KEYS, ...MOVING_KEYS, h: telling(askHint), u: telling(takeBack), n: () => visit({ view: "new" }) },
  card: playCard,
  tint: () => (play.told.winner ? (play.told.winner === play.told.side ? "best" : "blunder") : ""),
  arrow: (at) => play.hint && !at.next && { ...play.hint.move, kind: "better" },
  besidePlayer: besidePlayerInPlay,
  refusal: () => (!play.told.turn ? "The game is over." : !isMyTurn() ? "It is Zermelo's move." : state.at.next ? "Go to the last move first (End)." : ""),
  move: (move) => askPlay("move", { move, plies: lastPly() }),
  async load() {
    const told = await ask("play/state").catch((error) => ({ problem: error.message }));
    return told.game ? told : { ...told, redirect: "new" };
  },
  open(_, told) {
    play.requests++;
    play.told = null;
    state.flipped = told.side === "black";
    showPlay(told);
  },
  close: stopClocks,
};

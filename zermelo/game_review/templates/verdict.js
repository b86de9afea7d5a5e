// The card that says what the position on the board is, and what the engine makes of it.

const VERDICT_WORDS = {
  best: "Best move", good: "Good move", forced: "Only legal move", null: "Null move",
  inaccuracy: "Inaccuracy", mistake: "Mistake", blunder: "Blunder",
};

// An arrow is always a move that can be played from the position shown: the reply that punishes the last move, or else
// the one that the game is about to miss.
function arrowAt(position) {
  if (isFault(position) && position.reply) return position.reply[0];
  return position.kind === "game" && isFault(position.next) ? position.next.better?.[0] : undefined;
}

function engineLine(line, label) {
  if (!line?.length) return null;
  const key = arrowAt(state.at) === line[0] && html("span", { class: "key", title: "The arrow on the board" }, "➜ ");
  return html("p", { class: `line ${line[0].kind}` }, html("span", { class: "faint" }, key, label), line.map((move, index) => moveButton(move, !index)));
}

const replyLine = (judged) => engineLine(judged.reply, `${capital(sideToMove(judged))}'s best reply`);
const betterLine = (judged) => engineLine(judged.better, isFault(judged) ? "Better was" : "First choice");

function expectedScore(judged) {
  if (judged.whiteChance === undefined) return null;
  const side = judged.previous ? mover(judged) : "white";
  const percent = ({ whiteChance }) => `${Math.round(side === "white" ? whiteChance : 100 - whiteChance)}%`;
  const fall = isFault(judged) ? `${percent(judged.best)} → ` : "";
  return html("p", { class: "faint expected", title: byId("meaning").textContent }, `${capital(side)}'s expected score: ${fall}${percent(judged)}`);
}

function lineName({ kind, owner }) {
  const judged = owner && owner.san + (owner.mark ?? "");
  if (kind === "better") return `${isFault(owner) ? "Better than" : "Instead of"} ${judged}`;
  if (kind === "reason") return owner.reason.isInstead ? `What ${judged} missed` : `What ${judged} allows`;
  return kind === "reply" ? `Best play after ${judged}` : null;
}

function verdictWord(position) {
  const word = position.isOnly ? "Only move" : position.isBook ? "Book move" : VERDICT_WORDS[position.verdict];
  if (position.kind !== "variation") return word;
  if (!word) return position.isTried ? "Yours" : state.game.isSaved ? "The file's variation" : "Variation";
  return `${position.isTried ? "Yours" : "Variation"}: ${word.toLowerCase()}`;
}

function headingOf(position) {
  return html("h2", {}, html("span", {}, position.previous ? numbered(position) + (position.mark ?? "") : "Start"),
    html("span", { class: "word" }, lineName(position) ?? verdictWord(position)),
    html("span", { class: "score" }, scoredBy(position).score));
}

function adviceOf(judged, isNamed) {
  const showReason = judged.reason?.line.length > 0 &&
    html("button", { id: "why", title: "Play the line that shows it (S)", click: playReason }, "▶ Show me");
  return html("p", { class: "advice" },
    isNamed && judged.advice && html("strong", {}, `${numbered(judged)}${judged.mark} `),
    judged.isWorst && [html("em", { class: "tag worst" }, `${capital(mover(judged))}'s worst move`), " "],
    judged.isOnly ? "Any other move would have been a mistake." : judged.advice,
    judged.themes?.map((theme) => [" ", html("span", { class: "tag" }, theme)]), showReason && [" ", showReason]);
}

// On an engine's line the card stays that of the judged move, so that nothing shifts under a finger.
function verdictParts(at) {
  const judged = at.owner ?? at, missed = at.kind === "game" && arrowAt(at)?.kind === "better" && at.next;
  const signs = at.glyphs?.map((glyph) => glyph.join(" ").trim()).join(", ");
  return [
    headingOf(at),
    at.previous ? adviceOf(judged, judged !== at) : html("p", { class: "advice" }, state.view.greeting),
    judged.peers && html("p", { class: "peers" }, judged.peers),
    expectedScore(judged),
    !at.previous && at.score && html("p", { class: "faint" }, byId("meaning").textContent),
    betterLine(judged),
    replyLine(judged),
    missed && html("p", { class: "ahead" }, html("span", { class: "key" }, "➜ "), `The arrow is ${missed.better[0].san}, which is better than the game's next move.`),
    signs && html("p", { class: "faint" }, `In the file: ${signs}`),
    at.comment && html("p", { class: "comment", dir: "auto" }, at.comment),
  ];
}

function drawCard() {
  const { at, view } = state, card = byId("verdict");
  const tint = view.tint?.(at) ?? (at.kind === "better" ? "best" : (at.owner ?? at).verdict);
  card.className = `card ${tint ?? ""}`;
  refill(card, view.card(at));
}

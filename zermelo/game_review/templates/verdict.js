// The card that says what the position on the board is, and what the engine makes of it.

const VERDICT_WORDS = {
  best: "Best move", good: "Good move", forced: "Only legal move", null: "Null move",
  inaccuracy: "Inaccuracy", mistake: "Mistake", blunder: "Blunder",
};

// A move in a running line: Black's has its number only at the start, or after a break.
function moveButton(move, needsNumber) {
  const text = needsNumber || mover(move) === "white" ? numbered(move) : move.san;
  return html("button", { click: () => go(move), "aria-current": move === state.at ? "step" : undefined }, text, glyphsOf(move));
}

// The file's own signs, but for one that only repeats the verdict.
function glyphsOf(move) {
  const glyphs = (move.glyphs ?? []).filter(([sign]) => sign !== move.mark);
  return glyphs.map(([sign, meaning]) => {
    const isOnMove = /^[!?]+$/.test(sign);
    return html("span", { class: "glyph", title: meaning }, !isOnMove ? ` ${sign}` : move.mark ? ` (${sign})` : sign);
  });
}

function engineLine(line, label) {
  if (!line?.length) return null;
  const key = arrowAt(state.at) === line[0] && html("span", { class: "key", title: "The arrow on the board" }, "➜ ");
  return html("p", { class: `line ${line[0].kind}` }, html("span", { class: "faint" }, key, label), line.map((move, index) => moveButton(move, !index)));
}

const replyLine = (judged) => engineLine(judged.reply, `${capital(sideToMove(judged))}'s best reply`);
const betterLine = (judged) => engineLine(judged.better, isFault(judged) ? "Better was" : "First choice");

function chancesText(position) {
  const scored = scoredBy(position), judged = position.owner ?? position;
  if (scored.whiteChance === undefined) return null;
  const side = judged.previous ? mover(judged) : "white";
  const percent = ({ whiteChance }) => `${Math.round(side === "white" ? whiteChance : 100 - whiteChance)}%`;
  const fall = isFault(position) ? `${percent(position.best)} → ` : "";
  return html("p", { class: "faint" }, `${capital(side)}'s winning chances: ${fall}${percent(scored)}`);
}

function lineName({ kind, owner }) {
  if (kind === "better") return `${isFault(owner) ? "Better than" : "Instead of"} ${owner.san}${owner.mark ?? ""}`;
  return kind === "reply" ? `Best play after ${owner.san}${owner.mark ?? ""}` : kind === "variation" ? "The file's variation" : null;
}

function headingOf(position) {
  const word = lineName(position) ?? VERDICT_WORDS[position.verdict];
  return html("h2", {}, position.previous ? numbered(position) + (position.mark ?? "") : "Start",
    html("span", { class: "word" }, position.kind === "tried" ? `Yours: ${word.toLowerCase()}` : word),
    html("span", { class: "score" }, scoredBy(position).score));
}

function verdictParts(at) {
  const judged = at.owner ?? at, missed = at.kind === "game" && arrowAt(at)?.kind === "better" && at.next;
  const signs = at.glyphs?.map((glyph) => glyph.join(" ").trim()).join(", ");
  return [
    headingOf(at),
    html("p", { class: "advice" }, at.previous ? at.advice : "Use the arrow keys, or pick a move or a point of the graph.",
      at.themes?.map((theme) => [" ", html("span", { class: "theme" }, theme)])),
    chancesText(at),
    betterLine(judged),
    replyLine(judged),
    missed && html("p", { class: "ahead" }, html("span", { class: "key" }, "➜ "), `The arrow is ${missed.better[0].san}, which is better than the game's next move.`),
    signs && html("p", { class: "faint" }, `In the file: ${signs}`),
    at.comment && html("p", { class: "comment" }, at.comment),
  ];
}

function drawVerdict() {
  const { at, practice } = state, card = byId("verdict");
  const tint = at === practice?.position ? "" : at.kind === "better" ? "best" : at.verdict;
  card.className = `card ${tint ?? ""}`;
  refill(card, practice ? practiceParts(at) : verdictParts(at));
}

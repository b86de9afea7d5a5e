// The list of moves, with comments and variations.

const noteOf = (words) => words && html("bdi", { class: "note" }, ` ${words} `);

// A move in a running line: Black's has its number only at the start, or after a break.
function moveButton(move, needsNumber, click = () => go(move)) {
  const text = needsNumber || mover(move) === "white" ? numbered(move) : move.san;
  return html("button", { click, "aria-current": move === state.at && "step" }, text, move.mark, glyphsOf(move));
}

// The file's own signs, but for one that only repeats the verdict.
function glyphsOf(move) {
  const glyphs = (move.glyphs ?? []).filter(([sign]) => sign !== move.mark);
  return glyphs.map(([sign, meaning]) => {
    const isOnMove = /^[!?]+$/.test(sign);
    return html("span", { class: "glyph", title: meaning }, !isOnMove ? ` ${sign}` : move.mark ? ` (${sign})` : sign);
  });
}

function variationParts(line) {
  return line.map((move, index) => {
    const before = line[index - 1];
    move.button = moveButton(move, !before || before.comment || before.variations);
    const nested = move.variations?.map((each) => html("span", { class: "nested" }, "(", variationParts(each), ") "));
    return [noteOf(move.preface), move.button, noteOf(move.comment), nested];
  });
}

function listedMove(position) {
  const tag = position.isWorst ? "worst" : position.isOnly ? "only" : position.isBook ? "book" : null;
  const attributes = { class: `${mover(position)} ${position.verdict ?? ""}`, "data-ply": position.ply, click: () => go(position) };
  return html("button", attributes, html("span", {}, position.san, position.mark, glyphsOf(position)),
    tag && html("em", { class: `tag ${tag}` }, tag), html("small", {}, position.score));
}

function drawMoves() {
  const breaksRow = (position) => !position.previous || position.comment || position.variations;
  refill(byId("moves"), state.game.positions.map((position) => {
    const notes = [
      position.comment && html("p", { class: "line" }, noteOf(position.comment)),
      [position.variations, position.continuations].map((lines) => lines?.map((line) => html("p", { class: "line variation" }, variationParts(line)))),
    ];
    if (!position.previous) return notes;
    position.button = listedMove(position);
    const opensRow = mover(position) === "white" || breaksRow(position.previous);
    return [opensRow && html("span", { class: "number" }, moveNumber(position)), position.button, notes];
  }));
}

function markMove() {
  const { at } = state, list = byId("moves"), button = at.button ?? at.owner?.button;
  for (const marked of list.querySelectorAll("[aria-current]")) marked.removeAttribute("aria-current");
  button?.setAttribute("aria-current", "step");
  // Scrolls the list alone: scrollIntoView would drag the board off a phone's screen.
  const top = button?.offsetTop ?? 0, height = button?.offsetHeight ?? 0;
  if (top < list.scrollTop || top + height > list.scrollTop + list.clientHeight) list.scrollTop = top - list.clientHeight / 2;
  byId("cursor").style.left = `${graphX(at.ply)}%`;
}

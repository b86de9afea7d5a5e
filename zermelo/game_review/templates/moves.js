// The graph and the list of moves.

const SIDEWAYS = 8; // pixels that a finger must go along the graph before it is not scrolling

const graphX = (ply) => (100 * ply) / Math.max(1, lastPly());

function drawGraph() {
  const positions = state.game.positions;
  const points = positions.map((position, ply) => `L${graphX(ply)} ${100 - position.whiteChance}`);
  byId("area").setAttribute("d", `M0 100${points.join("")}H100V100z`);
  refill(byId("dots"), positions.filter(isFault).map(({ ply, whiteChance, verdict }) =>
    html("div", { class: `dot ${verdict}`, style: `left: ${graphX(ply)}%; top: clamp(5px, ${100 - whiteChance}%, 100% - 5px)` })));
}

function listenToGraph() {
  const graph = byId("graph");
  let press = null;
  function follow(event) {
    const { left, width } = graph.getBoundingClientRect();
    goToPly(Math.round((lastPly() * (event.clientX - left)) / width));
  }
  graph.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    graph.setPointerCapture(event.pointerId);
    press = { x: event.clientX, y: event.clientY, follows: event.pointerType === "mouse" };
    if (press.follows) follow(event);
  });
  graph.addEventListener("pointermove", (event) => {
    if (!press) return;
    press.follows ||= Math.abs(event.clientX - press.x) > Math.max(SIDEWAYS, Math.abs(event.clientY - press.y));
    if (press.follows) follow(event);
  });
  graph.addEventListener("pointerup", (event) => {
    if (press && Math.abs(event.clientY - press.y) <= SIDEWAYS) follow(event);
    press = null;
  });
  graph.addEventListener("pointercancel", () => (press = null));
}

const noteOf = (words) => words && html("span", { class: "note" }, ` ${words} `);

function variationParts(line) {
  return line.map((move, index) => {
    const before = line[index - 1];
    move.button = moveButton(move, !before || before.comment || before.variations);
    const nested = move.variations?.map((each) => html("span", { class: "nested" }, "(", variationParts(each), ") "));
    return [noteOf(move.preface), move.button, noteOf(move.comment), nested];
  });
}

function drawMoves() {
  const breaksRow = (position) => !position.previous || position.comment || position.variations;
  refill(byId("moves"), state.game.positions.map((position) => {
    const notes = [
      position.comment && html("p", { class: "line" }, noteOf(position.comment)),
      position.variations?.map((line) => html("p", { class: "line variation" }, variationParts(line))),
    ];
    if (!position.previous) return notes;
    const attributes = { class: `${mover(position)} ${position.verdict}`, "data-ply": position.ply, click: () => go(position) };
    position.button = html("button", attributes, html("span", {}, position.san, position.mark, glyphsOf(position)), html("small", {}, position.score));
    const opensRow = mover(position) === "white" || breaksRow(position.previous);
    return [opensRow && html("span", { class: "number" }, moveNumber(position)), position.button, notes];
  }));
}

function markMove() {
  const list = byId("moves"), button = state.at.button ?? state.game.positions[state.at.ply].button;
  for (const marked of list.querySelectorAll("[aria-current]")) marked.removeAttribute("aria-current");
  button?.setAttribute("aria-current", "step");
  // Scrolls the list alone: scrollIntoView would drag the board off a phone's screen.
  const top = button?.offsetTop ?? 0, height = button?.offsetHeight ?? 0;
  if (top < list.scrollTop || top + height > list.scrollTop + list.clientHeight) list.scrollTop = top - list.clientHeight / 2;
  byId("cursor").style.left = `${graphX(state.at.ply)}%`;
}

// The graph of White's expected score.

const SIDEWAYS = 8; // pixels that a finger must go along the graph before it is not scrolling

const graphX = (ply) => (100 * ply) / Math.max(1, lastPly());

function drawGraph() {
  const { positions, isReviewed } = state.game;
  byId("graph").hidden = !isReviewed;
  if (!isReviewed) return;
  const points = positions.map((position, ply) => `L${graphX(ply)} ${100 - position.whiteChance}`);
  byId("area").setAttribute("d", `M0 100${points.join("")}H100V100z`);
  refill(byId("dots"), positions.filter(isFault).map(({ ply, whiteChance, verdict, isWorst }) => html("div", {
    class: `dot ${verdict}${isWorst ? " worst" : ""}`,
    style: `left: ${graphX(ply)}%; top: clamp(7px, ${100 - whiteChance}%, 100% - 7px)`,
  })));
}

function listenToGraph() {
  const graph = byId("graph");
  let press = null;
  function track(event) {
    const { left, width } = graph.getBoundingClientRect();
    goToPly(Math.round((lastPly() * (event.clientX - left)) / width));
  }
  graph.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    graph.setPointerCapture(event.pointerId);
    press = { x: event.clientX, y: event.clientY, follows: event.pointerType === "mouse" };
    if (press.follows) track(event);
  });
  graph.addEventListener("pointermove", (event) => {
    if (!press) return;
    press.follows ||= Math.abs(event.clientX - press.x) > Math.max(SIDEWAYS, Math.abs(event.clientY - press.y));
    if (press.follows) track(event);
  });
  graph.addEventListener("pointerup", (event) => {
    if (press && Math.abs(event.clientY - press.y) <= SIDEWAYS) track(event);
    press = null;
  });
  graph.addEventListener("pointercancel", () => (press = null));
}

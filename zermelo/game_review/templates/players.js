// The game's heading, and the players above and below the board.

function drawHeading() {
  const { players, result, opening, occasion, title } = state.game;
  byId("title").textContent = title ?? titleOf({ white: players.white.name, black: players.black.name });
  byId("result").textContent = result;
  byId("opening").textContent = opening;
  byId("occasion").textContent = occasion.map(isolated).join(", ");
}

function reviewFigures(side) {
  const { accuracy, faults } = state.game.players[side];
  if (!faults) return null;
  const counts = Object.entries(FAULTS).map(([verdict, mark]) => {
    const click = () => goToNext((position) => mover(position) === side && position.verdict === verdict);
    const title = `Go to ${capital(side)}'s next ${verdict}`;
    return html("button", { class: verdict, title, click, disabled: !faults[verdict] }, `${faults[verdict]} ${mark}`);
  });
  const title = "Accuracy, out of 100: how close the moves came to the engine's";
  return html("span", { class: "counts" }, counts,
    accuracy !== null && html("span", { class: "accuracy", title }, html("span", {}, "accuracy "), html("b", {}, accuracy.toFixed(1))));
}

function drawPlayer(strip, side) {
  const { name, rating } = state.game.players[side];
  strip.className = `player ${side}`;
  refill(strip, html("bdi", { class: "name" }, name), html("bdi", { class: "rating" }, rating), state.view.besidePlayer?.(side));
}

function drawPlayers() {
  drawPlayer(byId("top-player"), state.flipped ? "white" : "black");
  drawPlayer(byId("bottom-player"), state.flipped ? "black" : "white");
}

// Choosing a game: the level, the colour, the clock, and odds or a position. The board shows how it would start.

const newGame = byId("new-game");

const chosenLevel = () => (byId("level").value === byId("level").max ? null : byId("level").valueAsNumber);
const levelName = () => (chosenLevel() ? `Zermelo ${chosenLevel()}` : "Zermelo");

function chosenGame() {
  const { side, clock, otherClock, start, position } = valuesOf(newGame);
  return {
    side,
    elo: chosenLevel(),
    clock: (clock === "other" ? otherClock : clock) || null,
    odds: ["", "position", "chess960"].includes(start) ? null : start,
    chess960: start === "chess960",
    position: start === "position" ? position : "",
  };
}

function showChoices() {
  const { side, clock, start } = valuesOf(newGame), [own, other] = side === "black" ? ["black", "white"] : ["white", "black"];
  byId("level-name").textContent = byId("level").ariaValueText = chosenLevel() ?? "full strength";
  byId("clock-field").hidden = clock !== "other";
  byId("position-field").hidden = start !== "position";
  state.flipped = side === "black";
  state.game.players = { [own]: { name: "You" }, [other]: { name: levelName() } };
  drawPlayers();
  drawBoard();
}

const askPreview = () => ask("play/preview", { ...chosenGame(), side: valuesOf(newGame).side.replace("random", "white"), clock: null });

function showPreview(game) {
  openGame(linked(game));
  show(positionAt(Infinity));
  showChoices();
}

async function playFrom(fen) {
  newGame.elements.start.value = "position";
  newGame.elements.position.value = fen;
  newGame.elements.side.value = fen.split(" ")[1] === "b" ? "black" : "white";
  await visit({ view: "new" });
}

VIEWS.new = {
  tab: "play",
  keys: { f: flip },
  card: () => [],
  load: () => askPreview().catch(async (error) => ({ ...(await ask("position", { fen: START_FEN, moves: "" })), problem: error.message })),
  open(_, game) {
    byId("resume").hidden = !play.told?.turn;
    newGame.querySelector(".problem").textContent = game.problem ?? "";
    showPreview(game);
  },
};

newGame.addEventListener("input", showChoices);
newGame.addEventListener("change", async ({ target: { name } }) => {
  // What is wrong with a position is said when the game is started.
  const game = ["side", "start", "position"].includes(name) && (await askPreview().catch(() => null));
  if (game && state.view === VIEWS.new) showPreview(game);
});
byId("resume").addEventListener("click", () => visit({ view: "play" }));
onSubmit(newGame, async () => {
  await ask("play/new", chosenGame());
  await visit({ view: "play" });
});

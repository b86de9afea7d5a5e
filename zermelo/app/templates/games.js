// The list of the library's games: search, export and delete.

const RESULT_OF_WINNER = { white: "1-0", black: "0-1" };

// An answer to an earlier request than the last is out of date.
const shelf = { games: [], total: 0, requests: 0, takesFocus: false };

const askGames = (offset) => ask("games", { offset }, { query: valuesOf(byId("filters")) });

function outcomeOf({ side, result }) {
  if (!side || !/^[01]/.test(result)) return "";
  return result === RESULT_OF_WINNER[side] ? "won" : result === "1/2-1/2" ? "drawn" : "lost";
}

function playersOf(game) {
  if (game.source === "analysis" && !game.white && !game.black) return "Analysis";
  const player = (side) => [html("bdi", { class: side === game.side && "own" }, game[side] || capital(side)), " ", html("small", {}, game[`${side}_elo`])];
  return [player("white"), " - ", player("black")];
}

function reviewOf(game) {
  if (game.review !== "done") return { waiting: "to review", failed: "review failed" }[game.review];
  const figures = (game.side ? [game.side] : ["white", "black"]).map((side) => game[`${side}_accuracy`]?.toFixed(0) ?? "–");
  return [html("b", {}, figures.join(" · ")), " accuracy"];
}

function gameRow(game) {
  const title = titleOf({ white: game.white || "White", black: game.black || "Black" }), outcome = outcomeOf(game);
  const details = [game.date, game.opening, game.plies && counted(Math.ceil(game.plies / 2), "move"), game.event].filter(Boolean);
  const remove = async () => (await deleteGames({ game: game.id }, 1)) && refreshGames();
  return html("li", {},
    html("a", { id: `game-${game.id}`, href: `#game=${game.id}` },
      html("span", { class: `result ${outcome}`, title: outcome && capital(outcome) }, game.result.replaceAll("1/2", "½") || "*"),
      html("span", { class: "who" }, html("span", {}, playersOf(game)), html("small", {}, details.map(isolated).join(" · "))),
      html("small", { class: "reviewed" }, reviewOf(game))),
    action(`delete-${game.id}`, "✕", "Delete", remove, { class: "remove", "aria-label": `Delete ${title}` }));
}

function showGames({ games, total, all, names }) {
  Object.assign(shelf, { games, total });
  const isNobody = games.some((game) => game.plies) && !names.length && games.every((game) => !game.side);
  refill(byId("count"), total === all ? counted(all, "game") : `${total.toLocaleString("en")} of ${counted(all, "game")}`,
    isNobody && action("who", "Which player are you?", "", openProfile, { class: "link" }));
  refill(byId("list"), games.map(gameRow), !games.length && html("li", { class: "empty" },
    all ? "No game matches." : "No games yet. Play one, or add your own from Lichess, Chess.com or a file."));
  byId("more-games").hidden = games.length >= total;
  byId("export").disabled = byId("delete-found").disabled = !total;
  if (shelf.takesFocus) byId("list").querySelector("a")?.focus();
  shelf.takesFocus = false;
}

// At least `wanted` games, so that a list that is read again keeps its length.
async function fetchGames(wanted, games = []) {
  const found = await askGames(games.length), all = [...games, ...found.games];
  return found.games.length && all.length < Math.min(wanted, found.total) ? fetchGames(wanted, all) : { ...found, games: all };
}

async function refreshGames(wanted = shelf.games.length, games = []) {
  const request = ++shelf.requests, found = await fetchGames(wanted, games);
  if (request === shelf.requests) showGames(found);
}

// Whether they were deleted.
async function deleteGames(query, found) {
  const question = `Delete ${found === 1 ? "this game with its" : `these ${counted(found, "game")} with their`} review, variations and practice?`;
  return (await confirmed(question, "Delete")) && Boolean(await ask("delete", { found }, { query }));
}

// The next in the list as it was last shown, or else in the file.
function openNeighbour(by) {
  const ids = shelf.games.length ? shelf.games.map(({ id }) => id) : (served?.ids ?? []), index = ids.indexOf(state.game.number);
  if (index >= 0 && ids[index + by]) visit({ game: ids[index + by] });
}

function walkGames(by) {
  const links = [...byId("list").querySelectorAll("a")];
  (links[links.indexOf(document.activeElement) + by] ?? (by < 0 ? byId("find") : null))?.focus();
}

VIEWS.games = {
  tab: "games",
  keys: { "/": () => byId("find").focus(), ArrowDown: () => walkGames(1), ArrowUp: () => walkGames(-1) },
  load: () => fetchGames(shelf.games.length),
  open: (_, found) => showGames(found),
};

byId("filters").addEventListener("input", telling(() => refreshGames(0)));
// Enter goes to the first game found, once the list is that of this search.
byId("find").addEventListener("keydown", telling(async (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  shelf.takesFocus = true;
  await refreshGames(0);
}));
byId("filters").addEventListener("submit", (event) => event.preventDefault());
// A new search replaces the one before.
byId("find").addEventListener("focus", (event) => event.target.select());
byId("find").addEventListener("pointerdown", ({ target }) =>
  target !== document.activeElement && target.addEventListener("click", () => target.select(), { once: true }));
byId("more-games").addEventListener("click", telling(() => refreshGames(0, shelf.games)));
byId("export").addEventListener("click", () => download("games.pgn", valuesOf(byId("filters"))));
byId("delete-found").addEventListener("click", telling(async () => (await deleteGames(valuesOf(byId("filters")), shelf.total)) && refreshGames(0)));

// The saved page: its games are in the file itself, and there is no engine.

const listings = [...document.querySelectorAll("script.game")].map((source) => {
  const listing = JSON.parse(source.dataset.listing);
  const label = [`${listing.number}. ${titleOf(listing)} ${listing.result}`.trim(), listing.date].filter(Boolean).join(" · ");
  return { ...listing, label, source };
});
const report = byId("report");

const homeView = () => (report ? "report" : "game");
const nextGame = (by) => () => choose(listings[listings.indexOf(state.game.listing) + by]);
const markGame = () => (byId("games").selectedIndex = Math.max(0, listings.indexOf(state.game?.listing)));

function toggleReport() {
  if (!report) return;
  if (state.view === VIEWS.game) return visit({ view: "report" });
  choose(state.game?.listing ?? listings[0]);
}

async function offerEngine() {
  if (state.view !== VIEWS.game) await visit({ game: (state.game?.listing ?? listings[0]).number });
  byId("offer").focus();
}

Object.assign(EVERYWHERE_KEYS, { "/": () => byId("search").focus(), r: toggleReport, p: offerEngine });

VIEWS.game = {
  ...REVIEW,
  keys: { ...REVIEW.keys, PageDown: nextGame(1), PageUp: nextGame(-1) },
  place: () => ({ game: state.game.listing.number, ...placeOnBoard() }),
  open(place) {
    const asked = listings.find(({ number }) => String(number) === place.get("game")), listing = asked ?? listings[0];
    // A game is read when it is first opened, and keeps its place from then on.
    listing.game ??= linked({ ...JSON.parse(listing.source.textContent), listing, isSaved: true });
    if (listing.side && listing.game !== state.game) state.flipped = listing.side === "black";
    openGame(listing.game);
    showPlace(asked ? place : new URLSearchParams());
    if (!asked && place.has("game")) notify(`This page has no game ${place.get("game")}, so it shows its first game.`);
    markGame();
    document.title = `${titleOf(listing)} · Review`;
    if (report) byId("to-report").textContent = "Report";
  },
};

if (report) {
  VIEWS.report = {
    open() {
      document.title = report.querySelector("h1").textContent;
      byId("to-report").textContent = "Board";
    },
  };
  byId("game").after(report);
  byId("to-report").addEventListener("click", toggleReport);
}
byId("practise").addEventListener("click", offerEngine);
byId("board").addEventListener("click", () => byId("offer").focus({ preventScroll: true }));
// A browser that comes back to the page puts its own idea of the choice into the list.
addEventListener("pageshow", markGame);
listGames();
listenToControls();
listenToAddress();

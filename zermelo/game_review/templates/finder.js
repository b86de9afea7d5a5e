// The saved page's list of games, the search through it, and the games that could not be read.

const MOST_FOUND = 50;

// Without case or accents, and with any of the usual signs between the parts of a date.
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/(?<=\d\d)[-/](?=\d)/g, ".");

function showFound() {
  const words = plain(byId("search").value).split(/\s+/).filter(Boolean);
  const found = listings.filter((listing) => words.every((word) => (listing.text ??= plain(`${listing.label} ${listing.details.join(" ")}`)).includes(word)));
  const count = `${found.length} of ${listings.length} games${found.length > MOST_FOUND ? `; the first ${MOST_FOUND}:` : ""}`;
  byId("found").hidden = !words.length;
  refill(byId("found"), html("p", { class: "faint", role: "status" }, count), found.slice(0, MOST_FOUND).map((listing) =>
    html("button", { click: () => choose(listing) }, listing.label, html("small", {}, listing.details.map(isolated).join(" · ")))));
}

// The keys belong to the board again as soon as a game is chosen.
function choose(listing) {
  if (!listing) return;
  document.activeElement.blur();
  closeFound();
  visit({ game: listing.number, ply: listing.game?.place ?? 0 });
}

function walkFound(event) {
  const stops = [byId("search"), ...byId("found").querySelectorAll("button")];
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (by) stops[stops.indexOf(event.target) + by]?.focus();
  else if (event.key === "Enter" && event.target === stops[0] && !byId("found").hidden) stops[1]?.click();
  else if (event.key === "Escape") closeFound();
  else return;
  event.preventDefault();
}

function closeFound() {
  byId("search").value = "";
  byId("found").hidden = true;
  if (byId("finder").contains(document.activeElement)) document.activeElement.blur();
}

function listGames() {
  refill(byId("games"), listings.map((listing) => html("option", {}, listing.label)));
  byId("games").hidden = byId("finder").hidden = listings.length < 2;
  byId("games").addEventListener("change", (event) => choose(listings[event.target.selectedIndex]));
  byId("search").addEventListener("input", showFound);
  byId("finder").addEventListener("keydown", walkFound);
  document.addEventListener("pointerdown", (event) => byId("finder").contains(event.target) || closeFound());

  const skipped = [...document.querySelectorAll("template.skipped")], notice = byId("skipped");
  notice.hidden = !skipped.length;
  refill(notice.firstElementChild, skipped.length === 1 ? "1 game could not be read, and was skipped" : `${skipped.length} games could not be read, and were skipped`);
  refill(notice.lastElementChild, skipped.map((each) => html("li", {}, each.dataset.why)));
}

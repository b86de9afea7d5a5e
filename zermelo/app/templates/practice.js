// Before and after a round of practice: what is due, the filters, and the results.

const TOPICS = { theme: ["themes", "Any theme"], phase: ["phases", "Any phase"], opening: ["openings", "Any opening"] };
const TIME_UNITS = [["day", 86_400], ["hour", 3600], ["minute", 60]];

const newRound = byId("new-round");
let finishedRound = null;

// From seconds since 1970.
function fromNow(moment) {
  const seconds = moment - Date.now() / 1000, [unit, length] = TIME_UNITS.find(([, each]) => Math.abs(seconds) >= each) ?? TIME_UNITS.at(-1);
  return new Intl.RelativeTimeFormat("en", { numeric: "auto" }).format(Math.round(seconds / length), unit).replace("this minute", "now");
}

const comesBack = (due) => `comes back ${fromNow(Math.max(due, Date.now() / 1000))}`;

function practiceNote({ total, due, next_due: nextDue }) {
  if (!total) return "There is nothing to practise yet. Positions come from your own faults in reviewed games: play a game, or add yours under Games.";
  return due ? "" : `Nothing is due. The next position ${comesBack(nextDue)}.`;
}

function showTopics(topics) {
  const { total, due, learned, current, rounds, parts } = topics;
  const figure = (number, words) => html("span", {}, html("b", {}, number), words);
  refill(byId("counts"), figure(due, "due now"), figure(learned, "learned"), figure(total, "in all"));
  byId("practice-note").textContent = practiceNote(topics);
  for (const [name, [key, any]] of Object.entries(TOPICS)) {
    const select = newRound.elements[name], chosen = select.value;
    if (select === document.activeElement) continue;
    refill(select, html("option", { value: "" }, any),
      topics[key].map((topic) => html("option", { value: topic.key, selected: topic.key === chosen }, `${topic.name} (${topic.due} due)`)));
  }
  byId("topics").hidden = !total;
  byId("go-on").hidden = !current;
  byId("go-on").textContent = current && `Go on with position ${current.number} of ${current.size}`;
  byId("start-round").hidden = !due;
  byId("start-round").classList.toggle("primary", !current);
  byId("start-early").hidden = due === total;
  byId("rounds").hidden = !total && !rounds.length;
  refill(byId("rounds"), rounds.length > 0 && html("h2", {}, "Your rounds"), rounds.map(roundRow), parts > 0 && exportParts(parts));
}

function roundRow({ started, solved, failed }) {
  const share = (kind, count) => html("i", { class: kind, style: `width: ${(100 * count) / (solved + failed)}%` });
  return html("p", { class: "round" }, html("span", {}, capital(fromNow(started))),
    html("span", { class: "bar" }, share("won", solved), share("lost", failed)), html("b", {}, `${solved} of ${solved + failed}`));
}

function exportParts(parts) {
  const link = (words, query) => html("a", { href: linkTo("puzzles.pgn", query), download: "" }, words);
  return [html("h2", {}, "Export the positions"), html("p", { class: "links" }, link("All as PGN"),
    parts > 1 && [html("span", { class: "faint" }, "or in parts of 64, each for one Lichess study:"),
      Array.from({ length: parts }, (_, index) => link(`Part ${index + 1}`, { part: index + 1 }))])];
}

function showOutcome(round) {
  byId("outcome").hidden = !round;
  if (!round) return;
  refill(byId("outcome"), html("h1", {}, `You solved ${round.solved} of ${round.solved + round.failed} without help`),
    html("ul", {}, round.results.filter(({ outcome }) => outcome).map(({ game, ply, move, outcome, due }) => html("li", {},
      html("b", { class: outcome === "solved" ? "best" : "blunder" }, outcome === "solved" ? "✓ Solved" : "✗ Missed"),
      html("a", { href: `#game=${game}&ply=${ply + 1}` }, move), due && html("span", { class: "faint" }, comesBack(due))))));
}

const refreshTopics = async () => showTopics(await ask("practice/topics"));

async function startRound(choices) {
  await ask("practice/start", choices);
  await visit({ view: "round" });
}

VIEWS.practice = {
  tab: "practice",
  load: () => ask("practice/topics"),
  open(_, topics) {
    showTopics(topics);
    showOutcome(finishedRound);
    newRound.querySelector(".problem").textContent = "";
    finishedRound = null;
  },
};

byId("go-on").addEventListener("click", () => visit({ view: "round" }));
onSubmit(newRound, ({ submitter }) => {
  const { size, ...topic } = valuesOf(newRound), chosen = Object.entries(topic).filter(([, value]) => value);
  return startRound({ ...Object.fromEntries(chosen), size: Number(size), early: submitter?.id === "start-early" });
});

// Adding games, and the progress of that and of their reviews.

const PIECE_BYTES = 200_000; // of a file in one request
const BUSY_MS = 700, IDLE_MS = 5000; // between two looks at the server's work

const activity = { reviews: null, importing: null, timer: null, seen: "" };

async function importBlob(blob, name, encoding) {
  let upload = "";
  for (let start = 0; !start || start < blob.size; start += PIECE_BYTES) {
    refill(byId("imported"), html("label", { class: "field" }, `Reading ${isolated(name)}…`, html("progress", { value: start, max: blob.size })));
    ({ upload } = await ask("upload", blob.slice(start, start + PIECE_BYTES), { query: { upload } }));
  }
  await startImport({ upload, name, encoding });
}

async function startImport(source) {
  await ask("import", source);
  if (served) byId("games-of-file").checked = false;
  activity.seen = "";
  await watchStatus();
  byId("imported").scrollIntoView({ block: "nearest" });
}

function importParts({ name, added, known, skipped, causes, error, isOver }) {
  const counts = [`${counted(added, "game")} added`, known > 0 && `${known} already here`, skipped > 0 && `${skipped} skipped`];
  return [
    html("p", {}, html("b", {}, html("bdi", {}, name), ": "), counts.filter(Boolean).join(", "), isOver ? "." : "…"),
    !isOver && html("progress", {}),
    error && html("p", { class: "problem" }, sentence(error)),
    causes.length > 0 && html("ul", { class: "faint causes" }, causes.map((cause) => html("li", {}, cause))),
  ];
}

function showStatus({ reviews, importing }) {
  const isNews = JSON.stringify(importing) !== JSON.stringify(activity.importing) || !activity.seen;
  Object.assign(activity, { reviews, importing });
  const { waiting, done, share } = reviews;
  if (importing && isNews) refill(byId("imported"), importParts(importing));
  byId("activity").textContent = waiting ? `Reviewing: ${waiting.toLocaleString("en")} to go` : "";
  refill(byId("reviewing"), waiting > 0 && html("label", { class: "field" }, `${done.toLocaleString("en")} of ${counted(done + waiting, "game")} reviewed`,
    html("progress", { value: done + share, max: done + waiting })));
  if (byId("awaited")) byId("awaited").replaceWith(reviewNote() || "");
}

// Whatever shows the library is read again when that has changed.
async function watchStatus() {
  clearTimeout(activity.timer);
  const status = await ask("status").catch(() => null);
  const isBusy = status && (status.reviews.waiting > 0 || status.importing?.isOver === false);
  clearTimeout(activity.timer);
  activity.timer = setTimeout(watchStatus, isBusy ? BUSY_MS : IDLE_MS);
  if (!status) return;
  showStatus(status);
  const { waiting, done, failed } = status.reviews, seen = JSON.stringify([waiting, done, failed, status.importing]);
  const isAwaited = state.view?.isStudy && state.game.review === "waiting" && status.reviews.game !== state.game.number;
  const hasChanged = seen !== activity.seen;
  activity.seen = seen;
  if (isAwaited) await telling(reloadStudy)();
  else if (hasChanged && state.view === VIEWS.games) await telling(refreshGames)();
  else if (hasChanged && state.view === VIEWS.practice) await telling(refreshTopics)();
}

onSubmit(byId("from-site"), () => startImport({ site: valuesOf(byId("from-site")).site, name: byId("user").value }));
onSubmit(byId("from-paste"), async () => {
  await importBlob(new Blob([byId("pasted").value]), "Pasted text");
  byId("pasted").value = "";
});
byId("file").addEventListener("change", telling(async ({ target }) => {
  const [file] = target.files;
  target.value = ""; // or choosing the same file again would be no change
  if (file) await importBlob(file, file.name, byId("encoding").value);
}));
byId("to-adding").addEventListener("click", () => {
  byId("adding").scrollIntoView();
  byId("user").focus({ preventScroll: true });
});

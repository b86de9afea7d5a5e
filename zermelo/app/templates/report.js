// The player's report. The server writes its markup, with all text escaped, from the template that the saved page uses.

let reportMarkup;

const askReport = () => ask("report", {}, { query: valuesOf(byId("report-filters")) });

// A report that has not changed keeps its open rows.
function showReport(report) {
  if (report.html === reportMarkup) return;
  reportMarkup = report.html;
  if (report.html) byId("report").innerHTML = report.html;
  else refill(byId("report"), html("section", { class: "card sheet" }, html("h1", {}, "No report yet"),
    html("p", {}, "It needs reviewed games in which Zermelo knows your side."),
    html("p", { class: "actions" },
      action("report-add", "Add games", "", () => visit({ view: "games" }), { class: "primary" }),
      action("report-who", "Say which player you are", "", openProfile))));
}

VIEWS.report = { tab: "report", load: askReport, open: (_, report) => showReport(report) };

byId("report-filters").addEventListener("input", telling(async () => showReport(await askReport())));

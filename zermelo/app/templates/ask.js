// Asking the server. It knows the rules and the scores, and has the engine and the library.

const STOPPED = "Zermelo does not answer. Is it still running?";

// The page's own query holds the server's token.
const linkTo = (path, query = {}) => `${path}${location.search}&${new URLSearchParams(query)}`;

async function send(path, body, { query, signal } = {}) {
  const content = body instanceof Blob ? { body } : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(linkTo(path, query), { method: "POST", signal, ...content }).catch(() => null);
  if (!response) throw new Error(STOPPED);
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw new Error(sentence(error));
}

const ask = async (path, body = {}, options = {}) => (await send(path, body, options)).json();

// A message may begin with a move or a file's name, which must keep its case.
const sentence = (words) => (/^[a-z]+ /.test(words) ? capital(words) : words).replace(/(?<![.?!])$/, ".");

const positionOf = (position) => ({ fen: state.game.fen, chess960: state.game.chess960, moves: movesTo(position).join(" ") });

// The same work, with any failure told to the reader.
const telling = (work, tell = notify) => async (...given) => {
  try {
    return await work(...given);
  } catch (error) {
    tell(error.message);
  }
};

// A form that has a `.problem` shows its failure there.
function onSubmit(form, work) {
  const problem = form.querySelector(".problem"), tell = problem ? (words) => (problem.textContent = words) : notify;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    tell("");
    telling(work, tell)(event);
  });
}

const valuesOf = (form) => Object.fromEntries(new FormData(form));
const download = (path, query) => html("a", { href: linkTo(path, query), download: "" }).click();
const action = (id, words, title, click, more = {}) => html("button", { id, title, type: "button", click: telling(click), ...more }, words);

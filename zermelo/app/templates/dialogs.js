// A question before what cannot be undone, and the player's name and rating.

function confirmed(question, answer) {
  const dialog = byId("question");
  dialog.querySelector("p").textContent = question;
  byId("agree").textContent = answer;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}

async function openProfile() {
  const { rating, names } = await ask("player");
  byId("rating").defaultValue = rating;
  byId("names").defaultValue = names.join("\n");
  byId("profile").querySelector("form").reset();
  byId("profile").showModal();
}

// What was left as it stood goes on being worked out from the games.
onSubmit(byId("profile").querySelector("form"), async () => {
  const changed = (field) => (field.value === field.defaultValue ? null : field.value);
  const { rating } = await ask("player", { rating: changed(byId("rating")) && byId("rating").valueAsNumber, names: changed(byId("names")) });
  byId("your-rating").textContent = rating;
  byId("profile").close();
  rewriteAddress();
  arrive(new URLSearchParams(location.hash.slice(1)));
});
byId("you").addEventListener("click", telling(openProfile));
for (const button of document.querySelectorAll("dialog .cancel")) button.addEventListener("click", () => button.closest("dialog").close());

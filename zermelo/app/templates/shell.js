// The tabs, and the start.

const homeView = () => (!served ? "play" : served.player ? "report" : served.ids.length === 1 ? "game" : "games");
const tabs = [...byId("tabs").children];

document.addEventListener("arrived", () => {
  const current = byId(`tab-${state.view.tab}`);
  for (const tab of tabs) tab.ariaCurrent = tab === current ? "page" : null;
  if (!state.view.isStudy) document.title = `${current.textContent} · Zermelo`;
});
const visitTab = (tab) => visit(new URLSearchParams(tab.hash.slice(1)));
tabs.forEach((tab, index) => (EVERYWHERE_KEYS[index + 1] = () => visitTab(tab)));

listenToControls();
listenToAddress();
watchStatus();

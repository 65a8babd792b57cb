// Routing and polling. A page is a function that returns its `title`, its `element` and `load(status)`,
// which fetches what the page needs and returns a function that draws it.

import { call, hasToken, saveToken } from "./client.js";
import { card, h, show } from "./dom.js";
import { entityPage } from "./entity.js";
import { healthPage, measure } from "./health.js";
import { rankingPage } from "./ranking.js";
import { tryPage } from "./try.js";

const POLL_MS = 2000;
const [main, notice, live, skip] = ["main", "#notice", "#live", "#skip"].map((name) => document.querySelector(name));
let page, timer;
let turn = 0;
let paused = false;

async function refresh() {
  const own = ++turn; // an answer to an older question must not overwrite a newer one
  clearTimeout(timer);
  try {
    const status = measure(await call("status"));
    const draw = await page.load(status);
    if (own !== turn) return;
    draw();
    show(notice, status.partial && "Some entities are missing while a worker starts or recovers.");
  } catch (error) {
    if (own !== turn) return;
    if (error.status === 401) return askForToken();
    show(notice, `Not up to date: ${error.message}.`, !paused && " Trying again.");
  }
  if (!paused && !document.hidden) timer = setTimeout(refresh, POLL_MS);
}

function askForToken() {
  const input = h("input", { type: "password", autocomplete: "current-password", required: "", pattern: "[ -~]+" });
  const onsubmit = (event) => {
    event.preventDefault();
    saveToken(input.value.trim());
    route();
  };
  show(notice, hasToken() && "That is not the token.");
  main.replaceChildren(card("This dashboard needs the web token",
    h("form", { class: "controls", onsubmit }, h("label", {}, "Token ", input), h("button", { class: "primary" }, "Open"))));
  input.focus();
}

function route() {
  const [path, query] = location.hash.slice(1).split("?");
  const [, name = "", id] = path.split("/");
  const parameters = Object.fromEntries(new URLSearchParams(query));
  // Choices live in the address, so that a view can be bookmarked and Back returns to it.
  const choose = (changes) => {
    Object.assign(parameters, changes);
    const kept = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
    history.replaceState(null, "", `#${path || "/"}?${kept}`);
    return refresh();
  };
  const pages = new Map([["entity", entityPage], ["try", tryPage], ["health", healthPage]]);
  page = (pages.get(name) ?? rankingPage)(parameters, choose, new URLSearchParams(`id=${id}`).get("id"));
  document.title = `${page.title} · Newsvane`;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#/${name === "entity" ? "" : name}` ? "page" : null;
  }
  main.replaceChildren(page.element);
  refresh();
}

live.addEventListener("click", () => {
  paused = !paused;
  live.textContent = paused ? "Paused" : "Live";
  live.classList.toggle("paused", paused);
  if (paused) clearTimeout(timer);
  else refresh();
});
skip.addEventListener("click", () => main.focus());
document.addEventListener("visibilitychange", () => document.hidden || paused || refresh());
addEventListener("hashchange", () => {
  route();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
route();

// Shows the view that the URL names. Going back returns to a view as it was left.

import { poll } from "./activity.js";
import { leave, setToken } from "./api.js";
import { ask } from "./ask.js";
import { check } from "./check.js";
import { compare } from "./compare.js";
import { conflicts } from "./conflicts.js";
import { documents } from "./documents.js";
import { fill, h, notices } from "./dom.js";
import { review } from "./review.js";
import { status } from "./status.js";
import { summary } from "./summary.js";
import { acceptDrops } from "./uploads.js";
import { viewer } from "./viewer.js";

// A view is a function of the URL's parameters. It returns a title and content, and may name what to
// `focus`, the `tab` that it belongs under, and whether it `isWide`.
const VIEWS = new Map(Object.entries({
  ask, documents, review, compare, check, conflicts, summary, status, document: viewer,
}));
const POLL_MS = 1000;
const MAX_KEPT = 20;

const main = document.querySelector("main");
const kept = new Map(); // Views, by the key of their entry in the history.
let current;

function show(view) {
  if (current) Object.assign(current, { focus: document.activeElement, scroll: scrollY, title: document.title });
  leave();
  current = view;
  document.title = view.scroll === undefined ? `${view.title} – qarac` : view.title;
  main.classList.toggle("wide", Boolean(view.isWide));
  fill(main, view.content);
  const heading = main.querySelector("h1");
  heading.tabIndex = -1;
  (view.focus && main.contains(view.focus) ? view.focus : heading).focus({ preventScroll: true });
  scrollTo(0, view.scroll ?? 0);
}

function route() {
  const [, name, query] = location.hash.match(/^#\/(\w*)\??(.*)$/) ?? [];
  const known = VIEWS.has(name) ? name : "ask";
  const key = history.state?.key ?? Math.random();
  history.replaceState({ ...history.state, key }, "");
  // To submit the same form again is to ask for a new result.
  const isKept = kept.has(key) && kept.get(key) !== current;
  const view = isKept ? kept.get(key) : VIEWS.get(known)(new URLSearchParams(query));
  kept.delete(key);
  kept.set(key, view);
  if (kept.size > MAX_KEPT) kept.delete(kept.keys().next().value);
  for (const tab of document.querySelectorAll("header nav a")) {
    tab.ariaCurrent = tab.hash === `#/${view.tab ?? known}` ? "page" : null;
  }
  show(view);
  if (isKept) catchUp();
}

function askForToken() {
  if (current.isLocked) return;
  kept.clear();
  const input = h("input", { id: "token", type: "password", required: true, pattern: "[!-~]+" });
  const onsubmit = (event) => {
    event.preventDefault();
    setToken(input.value);
    route();
  };
  show({
    title: "Token", isLocked: true, focus: input,
    content: [
      h("h1", "This server needs its token"),
      localStorage.getItem("token") && notices(["The last token was not accepted."]),
      h("form.stack", { onsubmit },
        h("label", { for: "token" }, "The token that it was started with"), input, h("button", "Continue")),
    ],
  });
}

async function catchUp() {
  if (document.hidden || current.isLocked) return;
  await poll();
  for (const region of main.querySelectorAll(".region")) region.catchUp();
}

history.scrollRestoration = "manual";
addEventListener("hashchange", route);
addEventListener("unauthorised", askForToken);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  main.querySelector("input[type=search], textarea")?.select();
});
acceptDrops();
route();
setInterval(catchUp, POLL_MS);

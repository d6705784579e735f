// Shows the view that the URL names, and the progress of long work above it.

import { call, forget, setToken } from "./api.js";
import { ask } from "./ask.js";
import { check } from "./check.js";
import { conflicts } from "./conflicts.js";
import { fill, h, notices, percent } from "./dom.js";
import { status } from "./status.js";
import { summary } from "./summary.js";
import { viewer } from "./viewer.js";

// A view is a function of the URL's parameters. It returns a title, content, what to `focus`, and
// whether it is `live`: drawn again whenever the index has been updated.
const VIEWS = new Map(Object.entries({ ask, check, conflicts, summary, status, document: viewer }));
const TASKS = { indexing: "Indexing", comparing: "Comparing", checking: "Checking" };
const POLL_MS = 1000;

const main = document.querySelector("main");
let current;
let updates;

function show(view) {
  current = view;
  document.title = `${view.title} – qarac`;
  fill(main, view.content);
  const heading = main.querySelector("h1");
  heading.tabIndex = -1;
  (view.focus || heading).focus({ preventScroll: true });
}

function route() {
  const [, name, query] = location.hash.match(/^#\/(\w*)\??(.*)$/) ?? [];
  const known = VIEWS.has(name) ? name : "ask";
  for (const tab of document.querySelectorAll("header nav a")) {
    tab.ariaCurrent = tab.hash === `#/${known}` ? "page" : null;
  }
  show(VIEWS.get(known)(new URLSearchParams(query)));
  // A page of the history keeps its scroll position, and a new one starts at the top.
  if (!history.state) scrollTo(0, 0);
  history.replaceState({ seen: true }, "");
}

function askForToken() {
  if (current.isLocked) return;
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

async function showActivity() {
  const work = !document.hidden && !current.isLocked && (await call("activity").catch(() => null));
  if (work) {
    fill(document.getElementById("activity"),
      Object.entries(work.tasks).map(([task, value]) =>
        h("label", `${TASKS[task]} ${percent(value)}`, h("progress", { value }))),
      work.problem && notices([`The index can't be brought up to date: ${work.problem}`]));
    if (updates !== undefined && updates !== work.updates) {
      forget();
      if (current.live) main.querySelector(".region").load();
    }
    updates = work.updates;
  }
}

addEventListener("hashchange", route);
addEventListener("loaded", showActivity);
addEventListener("unauthorised", askForToken);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, textarea")) return;
  event.preventDefault();
  main.querySelector("input, textarea")?.select();
});
route();
setInterval(showActivity, POLL_MS);

// The Review view: a grid with a row for each document and a column for each question.

import { activity, caveats } from "./activity.js";
import { call, LASTING } from "./api.js";
import { announce, capitalised, count, empty, field, fill, go, h, link, typed } from "./dom.js";
import { grid } from "./grid.js";
import { fileWith, isReadable, MAX_CHOSEN, readable, scope } from "./library.js";
import { awaiting } from "./region.js";

const MAX_QUESTIONS = 100;

const lines = (text) => [...new Set(text.split("\n").map((line) => line.trim()).filter(Boolean))];

export function review(parameters) {
  const questions = lines(parameters.getAll("q").join("\n"));
  const ids = parameters.getAll("id");
  const lists = call("review/lists", null, LASTING).then((reply) => reply.lists, () => ({}));
  const input = h("textarea", { rows: 4, dir: "auto" }, questions.join("\n"));
  const onsubmit = (event) => {
    event.preventDefault();
    const text = typed(input, "Type a question, or add a list.");
    if (text) go(link("review", { q: lines(text), id: ids }));
  };
  const adder = ([name, points]) => h("button.quiet", {
    type: "button",
    onclick: () => {
      input.value = lines([input.value, ...points.map(({ question }) => question)].join("\n")).join("\n");
      input.setCustomValidity("");
      announce(count(lines(input.value).length, "question"));
    },
  }, capitalised(name));
  const adders = h("div.actions.start", { role: "group", "aria-label": "Add a list of questions" });
  lists.then((all) => fill(adders, h("span.aside", "Add the questions for:"), Object.entries(all).map(adder)));

  const choice = () => scope(ids, "review", { q: questions }) ?? h("p.scope",
    `In all ${count(readable().length, "document")}. `, h("a", { href: link("documents") }, "Choose documents"));
  const rows = new Map(); // What has been read, so that going back carries on from there.
  let readAt;

  async function work(show) {
    const files = ids.length ? ids.map(fileWith).filter((file) => file && isReadable(file)) : readable();
    if (!files.length) return empty("No documents to review", h("a", { href: link("documents") }, "Add or choose some"), ".");
    if (files.length > MAX_CHOSEN || questions.length > MAX_QUESTIONS) {
      return empty("This review is too large",
        `It can have up to ${count(MAX_CHOSEN, "document")} and ${count(MAX_QUESTIONS, "question")}.`);
    }
    if (readAt !== activity.updates) rows.clear();
    readAt = activity.updates;
    const labels = new Map(Object.values(await lists).flat().map(({ question, label }) => [question, label]));
    const table = grid(files, questions, labels);
    const content = h("div", caveats([]), table.content);
    for (const file of files) if (rows.has(file.id)) table.put(file, rows.get(file.id));
    show(content);
    for (const file of files.filter(({ id }) => !rows.has(id))) {
      try {
        const reply = await call("review", { questions, within: [file.id] });
        if (reply.rows.length) rows.set(file.id, reply.rows[0]);
        table.put(file, reply.rows[0], reply.notices[0] ?? "This file could not be read.");
      } catch (error) {
        if (![400, 404].includes(error.status)) throw error;
        table.put(file, null, error.message);
      }
    }
    announce(`Reviewed ${count(rows.size, "document")}.`);
    return content;
  }

  return {
    title: "Review",
    isWide: true,
    focus: !questions.length && input,
    content: [
      h("h1", "Review documents"),
      h("form.stack", { onsubmit },
        field("Questions to put to each document, one on each line", input, ".long"),
        adders, awaiting("", choice), h("button", "Review")),
      questions.length > 0 && awaiting("Reading…", work, { needsAll: !ids.length, isCostly: true }),
    ],
  };
}

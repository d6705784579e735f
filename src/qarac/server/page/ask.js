// The Ask view: a question, its answer, the relevant documents, and the chain of follow-ups.

import { activity, caveats } from "./activity.js";
import { found, marked, otherExcerpts } from "./answer.js";
import { call } from "./api.js";
import { address, place, spanOf, spot } from "./citations.js";
import { announce, count, empty, go, h, link, typed, wrapped } from "./dom.js";
import { fileName, library, readable, scope, within } from "./library.js";
import { awaiting, stillIndexing } from "./region.js";
import { dropZone } from "./uploads.js";

const AROUND = 130; // Characters of a passage shown on each side of its best sentence.
const MAX_TRAIL = 20;

export function ask(parameters) {
  const questions = parameters.getAll("q").filter((question) => question.trim());
  const ids = parameters.getAll("id");
  const box = questions.length > 1
    ? questionBox([], ids, "A new question")
    : questionBox([], ids, "Your question", questions[0]);
  return {
    title: questions.at(-1) ?? "Ask",
    focus: !questions.length && box.elements.question,
    content: [
      h("h1", { class: questions.length ? "unseen" : "welcome" }, "Ask your documents"),
      box,
      questions.length > 0 && h("p.printed.question", { dir: "auto" }, questions.at(-1)),
      questions.length ? awaiting("Reading…", () => explore(questions, ids)) : awaiting("", () => welcome(ids)),
    ],
  };
}

/** The box grows with its text, so that a long question is never cut off. */
function questionBox(earlier, ids, label, value) {
  const input = h("textarea", {
    name: "question", rows: 1, placeholder: label, "aria-label": label, maxlength: 2000, dir: "auto",
    enterkeyhint: "search",
    oninput: () => fit(),
    onkeydown: (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      input.form.requestSubmit();
    },
  }, value);
  const fit = () => (input.parentElement.dataset.text = input.value || label);
  const onsubmit = (event) => {
    event.preventDefault();
    const question = typed(input, "Type a question first.");
    if (!question) return;
    input.form.reset();
    fit();
    go(link("ask", { q: [...earlier, question], id: ids }));
  };
  return h(earlier.length ? "form.box.small" : "form.box", { onsubmit },
    h("div.growing", { "data-text": value || label }, input),
    earlier.length ? h("button.quiet", "Follow up") : h("button", "Ask"));
}

function welcome(ids) {
  const files = readable().length;
  if (ids.length) return scope(ids, "ask");
  if (files) {
    return h("p.hint", "Each answer is quoted from your ", h("a", { href: link("documents") }, count(files, "file")),
      ". If they don't say, neither does qarac.", library.uploads && " Drop files here to add more.");
  }
  if (activity.indexing) return [h("p.hint", "Getting ready. You can ask now, and the answer will follow."), dropZone()];
  if (library.uploads) return dropZone();
  return empty("There is nothing to search yet", "Add documents with ", h("code", "qarac index FOLDER"), ".");
}

function trailEnd(questions, ids) {
  return empty(`A trail holds up to ${MAX_TRAIL} questions`,
    h("a", { href: link("ask", { q: questions.at(-1), id: ids }) }, "Start a new one from the last question"), ".");
}

async function explore(questions, ids) {
  if (questions.length > MAX_TRAIL) return trailEnd(questions, ids);
  const wasIndexing = activity.indexing;
  const step = await call("explore", { questions, within: within(ids) });
  const { answer, documents } = step;
  if (answer.text == null && wasIndexing) return stillIndexing();
  const these = documents.length === 1 ? "this document" : `these ${documents.length} documents`;
  announce(answer.text == null ? "Not found." : `Answer: ${answer.text}`);
  return [
    scope(ids, "ask", { q: questions }),
    step.previous && trail(step, questions, ids),
    caveats(answer.notices),
    answer.text == null ? notFound(step, ids) : found(answer, step.question),
    otherExcerpts(answer),
    documents.length > 0 && h("div.unprinted",
      questions.length < MAX_TRAIL ? questionBox(questions, ids, `Ask ${these}`) : trailEnd(questions, ids),
      h("div.headline.spaced",
        h("h2.label", answer.text == null ? "Nearest passages" : "Documents"),
        h("a.aside", { href: link("summary", { q: step.question, id: documents.map(({ id }) => id) }) }, "Summarise")),
      documents.map((entry) => documentHits(entry, answer))),
  ];
}

function trail(step, questions, ids) {
  const steps = [];
  for (let at = step; at; at = at.previous) steps.unshift(at);
  const searched = ({ previous }) =>
    (previous || ids.length ? count(previous?.documents.length ?? ids.length, "document") : "all documents");
  return h("nav.trail", { "aria-label": "Follow-ups" }, h("ol", steps.map((at, number) =>
    h("li",
      h("a", { href: link("ask", { q: questions.slice(0, number + 1), id: ids }), "aria-current": at === step && "step" },
        at.question),
      " ", h("span.aside", `in ${searched(at)}`)))));
}

function notFound(step, ids) {
  if (!step.previous && !ids.length) {
    return empty("Not found in your documents", step.answer.reason ?? "Try the words that the document would use.");
  }
  return empty("Not found in these documents", step.answer.reason && `${step.answer.reason} `,
    h("a", { href: link("ask", { q: step.question }) }, "Ask it of all documents"), " instead.");
}

function documentHits({ path, hits }, answer) {
  const copies = hits[0].copies;
  return h("article.document",
    h("h3", h("a", { href: address(hits[0].source), title: path }, h("bdi", fileName(path)))),
    copies.length > 0 && h("p.aside", "Also in ", copies.map(place)),
    hits.map((hit) => snippet(hit, answer)));
}

function snippet({ source, passage, passage_start: offset }, answer) {
  const points = [...passage];
  let before = points.slice(0, source.start - offset).join("");
  let after = points.slice(source.end - offset).join("");
  if (source.heading) before = `\n${before}`.split(`\n${source.heading}\n`).at(-1);
  if (before.length > AROUND) before = `…${before.slice(-AROUND).replace(/^\S*\s/, "")}`;
  if (after.length > AROUND) after = `${after.slice(0, AROUND).replace(/\s\S*$/, "")}…`;
  const given = [answer, ...answer.alternatives].find((one) =>
    one.sources.some((cited) => cited.id === source.id));
  const sentence = h("strong", wrapped(source.quote, given ? spanOf(marked(given), source.quote) : []));
  return h("a.snippet", { href: address(source) },
    h("span", { dir: "auto" }, before, sentence, after), h("span.aside", spot(source)));
}

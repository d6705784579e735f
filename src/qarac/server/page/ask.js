// The Ask view: a question, its answer, the relevant documents, and the chain of follow-ups.

import { forget, recall } from "./api.js";
import { address, excerpt, fileName, folderName, place, quotations, spanOf, spot } from "./citations.js";
import { announce, awaiting, count, empty, go, h, link, notices, percent, wrapped } from "./dom.js";
import { working } from "./working.js";

const AROUND = 130; // Characters of a passage shown on each side of its best sentence.

export function ask(parameters) {
  const questions = parameters.getAll("q");
  const box = questions.length > 1
    ? questionBox([], "A new question")
    : questionBox([], "Your question", questions[0]);
  return {
    title: questions.at(-1) ?? "Ask",
    live: !questions.length,
    focus: !questions.length && box.elements.question,
    content: [
      h("h1", { class: questions.length ? "unseen" : "welcome" }, "Ask your documents"),
      box,
      questions.length ? awaiting("Reading…", () => explore(questions)) : awaiting("", welcome),
    ],
  };
}

function questionBox(earlier, label, value) {
  const input = h("input", {
    name: "question", type: "search", value, placeholder: label, "aria-label": label,
    required: true, pattern: ".*\\S.*", maxlength: 2000, autocomplete: "off", dir: "auto",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    forget();
    go(link("ask", { q: [...earlier, input.value.trim()] }));
  };
  const button = earlier.length ? h("button.quiet", "Follow up") : h("button", "Ask");
  return h("form.box", { onsubmit, class: earlier.length ? "box small" : null }, input, button);
}

async function welcome() {
  const { files, complete } = await recall("status");
  if (!files && complete) {
    return empty("There is nothing to search yet", "Add documents with ", h("code", "qarac index FOLDER"), ".");
  }
  return h("p.hint",
    "Each answer is quoted from your ", h("a", { href: link("status") }, count(files, "file")),
    ". If they don't say, neither does qarac.");
}

async function explore(questions) {
  const step = await recall("explore", { questions });
  const { answer, documents } = step;
  const these = documents.length === 1 ? "this document" : `these ${documents.length} documents`;
  announce(answer.text == null ? "Not found." : `Answer: ${answer.text}`);
  return [
    step.previous && trail(step, questions),
    notices(answer.notices),
    answer.text == null ? notFound(step) : found(answer),
    otherExcerpts(answer),
    documents.length > 0 && [
      questionBox(questions, `Ask ${these}`),
      h("div.headline",
        h("h2.label", answer.text == null ? "Nearest passages" : "Documents"),
        h("a.aside", { href: link("summary", { q: step.question, id: documents.map(({ id }) => id) }) }, "Summarise")),
      documents.map((entry) => documentHits(entry, answer)),
    ],
  ];
}

function trail(step, questions) {
  const steps = [];
  for (let at = step; at; at = at.previous) steps.unshift(at);
  return h("nav.trail", { "aria-label": "Follow-ups" }, h("ol", steps.map((at, number) =>
    h("li",
      h("a", { href: link("ask", { q: questions.slice(0, number + 1) }), "aria-current": at === step && "step" },
        at.question),
      " ", h("span.aside", at.previous ? `in ${count(at.previous.documents.length, "document")}` : "in all documents")))));
}

function found(answer) {
  return h("section.answer", { "aria-label": "Answer" },
    answer.alternatives.length > 0 && h("p.notice", "Your documents give different answers."),
    [answer, ...answer.alternatives].map((one) => h("div",
      h("div.headline",
        h("h2", { dir: "auto" }, headline(one)),
        h("span.aside", one.inferred && "inferred · ", `${percent(one.confidence)} confidence`)),
      one.conclusion && h("p", one.conclusion, " This follows from:"),
      evidence(one))));
}

function headline(answer) {
  if (answer.instructions.length) return count(answer.instructions.length, "step");
  if (answer.is_sentence) return "The best sentence";
  if (answer.working?.groups.length > 1) return count(answer.working.groups.length, "result");
  return answer.kind === "excerpt" ? answer.sources[0].section.at(-1) ?? "From your documents" : answer.text;
}

function otherExcerpts({ kind, excerpts, working: computed }) {
  const others = kind === "excerpt" ? excerpts.slice(1) : excerpts;
  const label = kind == null ? "The closest excerpts" : kind === "excerpt" ? "Other excerpts" : "Excerpts";
  return !computed && others.length > 0 &&
    h("details.excerpts", h("summary", `${label} (${others.length})`), others.map((one) => excerpt([one])));
}

function evidence(answer) {
  if (answer.working) return working(answer);
  if (answer.kind === "excerpt" && !answer.is_sentence) return excerpt(answer.sources);
  if (!answer.instructions.length) return quotations(answer.sources, marked(answer));
  return h("ol.steps", answer.instructions.map(({ text, source }) =>
    h("li", h("p", { dir: "auto" }, text), place(source))));
}

const marked = (answer) => (["excerpt", "yes_no"].includes(answer.kind) ? null : answer.text);

function notFound(step) {
  if (!step.previous) {
    return empty("Not found in your documents", step.answer.reason ?? "Try the words that the document would use.");
  }
  return empty("Not found in these documents", step.answer.reason && `${step.answer.reason} `,
    h("a", { href: link("ask", { q: step.question }) }, "Ask it of all documents"), " instead.");
}

function documentHits({ path, hits }, answer) {
  const copies = hits[0].copies;
  return h("article.document",
    h("h3", h("a", { href: address(hits[0].source), title: path }, h("bdi", fileName(path))),
      " ", h("span.aside", folderName(path))),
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

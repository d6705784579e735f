// The grid of a review, which is filled a row at a time, and its export.

import { marked } from "./answer.js";
import { LASTING, request } from "./api.js";
import { address, cited, spanOf, spot } from "./citations.js";
import { announce, count, fill, h, link, notices, scrolling, wrapped } from "./dom.js";
import { save, takeAway } from "./takeaway.js";

const WORDING = { unsure: "Unsure", absent: "Not in this document" };

const sourceOf = ({ state, answer }) => (state === "absent" ? null : answer.sources[0] ?? answer.excerpts[0]);
const isItsQuote = ({ answer }, source) => answer.kind === "excerpt" || answer.text === source?.quote;

/** Build the grid. `put` fills a file's row, or says why it has none. */
export function grid(files, questions, labels) {
  const rows = new Map();
  const name = (file) => h("th", { scope: "row" }, h("a", { href: link("document", { id: file.id }) }, h("bdi", file.name)));
  const across = (text) => h("td.aside", { colspan: questions.length }, text);
  const lines = new Map(files.map((file) => [file, h("tr", name(file), across("Waiting…"))]));
  const [tally, problem] = [h("p.tally", `0 of ${count(files.length, "document")}`), h("div", { role: "alert" })];
  const read = () => files.filter((file) => rows.has(file));

  const saver = (format, label) => h("button.quiet", {
    onclick: async () => {
      try {
        const body = { format, questions, rows: read().map((file) => essentials(rows.get(file))) };
        save(await (await request("review/export", body, LASTING)).blob(), `review.${format}`);
        fill(problem);
        announce(`Saved ${count(rows.size, "row")}.`);
      } catch (error) {
        const advice = "This review is too large to save from the page. Choose fewer documents, or use qarac review.";
        fill(problem, notices([error.status === 413 ? advice : error.message]));
      }
    },
  }, label);
  const text = () => read().map((file, number) =>
    [number > 0 && "", file.name, rows.get(file).cells.map((one, at) => cellText(one, questions[at]))]);

  return {
    content: [
      h("div.headline", tally, takeAway(text, saver("csv", "Save as CSV"), saver("xlsx", "Save as Excel"))),
      problem,
      scrolling("The review", ".grid",
        h("thead", h("tr", h("th", { scope: "col" }, "Document"), questions.map((question) =>
          h("th", { scope: "col", dir: "auto", title: question }, labels.get(question) ?? question)))),
        h("tbody", [...lines.values()])),
    ],
    put(file, row, reason) {
      if (row) rows.set(file, row);
      lines.get(file).lastChild.replaceWith(...(row ? row.cells.map((one, at) => cell(one, questions[at], file)) : [across(reason)]));
      tally.textContent = `${rows.size} of ${count(files.length, "document")}`;
    },
  };
}

function cell(one, question, file) {
  const source = sourceOf(one);
  const isFound = one.state === "found";
  const verdict = isFound ? !isItsQuote(one, source) && one.answer.text : WORDING[one.state];
  const marks = source && isFound && (verdict ? spanOf(marked(one.answer), source.quote) : source.marks);
  return h(`td.${one.state}`, { "data-question": question },
    verdict && h("strong", { dir: "auto" }, verdict),
    source && [
      h("blockquote", { dir: "auto" }, wrapped(source.quote, marks || [])),
      h("a.aside", { href: address(source) }, spot(source) || file.name),
    ]);
}

function cellText(one, question) {
  const source = sourceOf(one);
  const verdict = WORDING[one.state] ?? (!isItsQuote(one, source) && one.answer.text);
  return `- ${[question, verdict, source && cited(source)].filter(Boolean).join(" ")}`;
}

/** Keep only what the export reads, since a request's size is limited. */
function essentials({ path, document, cells }) {
  const brief = (source) => Object.fromEntries(Object.entries(source).filter(([, value]) => value !== null));
  return {
    path, document,
    cells: cells.map((one) => ({
      state: one.state,
      answer: { text: one.answer.text, confidence: one.answer.confidence, sources: [sourceOf(one)].filter(Boolean).map(brief) },
    })),
  };
}

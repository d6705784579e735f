// Checks one claim, or each statement of a pasted draft.

import { forget, recall } from "./api.js";
import { quotations } from "./citations.js";
import { announce, awaiting, empty, go, h, link, notices, percent } from "./dom.js";

const LONGEST_CLAIM = 1000;
const VERDICTS = { refuted: "Refuted", disputed: "Disputed", unknown: "Unknown", supported: "Supported" };

export function check(parameters) {
  // A draft is too long for a URL, so it is kept in this browser tab.
  const isDraft = parameters.has("draft");
  const text = (isDraft ? sessionStorage.getItem("draft") : parameters.get("claim")) ?? "";
  const input = h("textarea", {
    id: "claim", rows: isDraft ? 7 : 3, required: true, dir: "auto",
    onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit(),
  }, text);
  const form = h("form.stack", { onsubmit: (event) => submit(event, input.value.trim()) },
    h("label", { for: "claim" }, "Type a claim, or paste a draft to check each of its statements."),
    input, h("button", "Check"));
  return {
    title: "Check",
    focus: !text && input,
    content: [
      h("h1", "Check a claim"), form,
      text && awaiting("Checking…", () => (isDraft ? draft(text) : claim(text))),
    ],
  };
}

function submit(event, text) {
  event.preventDefault();
  forget();
  const sentences = [...new Intl.Segmenter("en", { granularity: "sentence" }).segment(text)];
  const statements = sentences.filter(({ segment }) => segment.trim().split(/\s+/).length > 2);
  const isDraft = statements.length > 1 || text.length > LONGEST_CLAIM;
  if (isDraft) sessionStorage.setItem("draft", text);
  go(link("check", isDraft ? { draft: 1 } : { claim: text }));
}

async function claim(text) {
  const result = await recall("check", { claim: text });
  announce(VERDICTS[result.verdict]);
  return [notices(result.notices), verdict(result)];
}

async function draft(text) {
  const { checks: results, unchecked } = await recall("review-draft", { text });
  if (!results.length) return empty("No statements to check", "Headings, questions and code are passed over.");
  const groups = Object.groupBy(results, (result) => result.verdict);
  const summary = Object.keys(VERDICTS).filter((kind) => groups[kind])
    .map((kind) => `${groups[kind].length} ${kind}`).join(", ");
  announce(summary);
  return [notices(results.flatMap((result) => result.notices)), h("p.label", summary), results.map(verdict),
    unchecked.length > 0 && h("section", h("h2.label", "Not checked"),
      h("ul", unchecked.map(({ quote }) => h("li", { dir: "auto" }, quote))))];
}

const silence = ({ notices }) => !notices.length && "Your documents don't say.";

function verdict(result) {
  const side = (label, sources) => sources.length > 0 && h("div", h("h3.label", label), quotations(sources));
  return h("article.card",
    h("div.headline",
      h(`h2.verdict.${result.verdict}`, VERDICTS[result.verdict]),
      h("span.aside", result.sources.length ? `${percent(result.confidence)} confidence` : silence(result))),
    h("p.claim", { dir: "auto" }, result.draft?.quote ?? result.claim),
    h("div.sides", side("For", result.supporting), side("Against", result.refuting)));
}

// The Check view: one claim, or each statement of a pasted draft.

import { activity, caveats } from "./activity.js";
import { call } from "./api.js";
import { announce, empty, go, h, link, typed } from "./dom.js";
import { checkedDraft } from "./draft.js";
import { awaiting, stillIndexing } from "./region.js";
import { takeAway } from "./takeaway.js";
import { verdict, VERDICTS, verdictText } from "./verdicts.js";

const LONGEST_CLAIM = 1000;

export function check(parameters) {
  // A draft is too long for a URL, so it is kept in this browser tab, as are edits not yet checked.
  const isDraft = parameters.has("draft");
  const text = ((isDraft ? sessionStorage.getItem("draft") : parameters.get("claim")) ?? "").trim();
  const input = h("textarea", {
    id: "claim", rows: isDraft ? 7 : 3, dir: "auto",
    oninput: () => isDraft && sessionStorage.setItem("edits", input.value),
    onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit(),
  }, (isDraft && sessionStorage.getItem("edits")) || text);
  const form = h("form.stack", { onsubmit: (event) => submit(event, input) },
    h("label", { for: "claim" }, "Type a claim, or paste a draft to check each of its statements."),
    input, h("button", "Check"));
  const result = () => (isDraft
    ? awaiting("Checking…", () => draft(text), { needsAll: true, isCostly: true })
    : awaiting("Checking…", () => claim(text)));
  return {
    title: "Check",
    focus: !text && input,
    content: [h("h1", isDraft ? "Check a draft" : "Check a claim"), form, text && result()],
  };
}

function submit(event, input) {
  event.preventDefault();
  const text = typed(input, "Type a claim or paste a draft first.");
  if (!text) return;
  const sentences = [...new Intl.Segmenter("en", { granularity: "sentence" }).segment(text)];
  const statements = sentences.filter(({ segment }) => segment.trim().split(/\s+/).length > 2);
  const isDraft = statements.length > 1 || text.length > LONGEST_CLAIM;
  if (isDraft) {
    sessionStorage.setItem("draft", text);
    sessionStorage.removeItem("edits");
  }
  go(link("check", isDraft ? { draft: 1 } : { claim: text }));
}

async function claim(text) {
  const wasIndexing = activity.indexing;
  const result = await call("check", { claim: text });
  if (result.verdict === "unknown" && wasIndexing) return stillIndexing();
  announce(VERDICTS[result.verdict]);
  return [caveats(result.notices), verdict(result), takeAway(() => verdictText(result))];
}

async function draft(text) {
  const review = await call("review-draft", { text });
  if (!review.checks.length) return empty("No statements to check", "Headings, questions and code are passed over.");
  return [caveats(review.checks.flatMap((result) => result.notices)), checkedDraft(review)];
}

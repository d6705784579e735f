// Renders an answer with its evidence.

import { cited, excerpt, place, placeText, quotations } from "./citations.js";
import { count, h, percent } from "./dom.js";
import { takeAway } from "./takeaway.js";
import { working, workingText } from "./working.js";

export function found(answer, question) {
  return h("section.answer", { "aria-label": "Answer" },
    answer.alternatives.length > 0 && h("p.notice", "Your documents give different answers."),
    [answer, ...answer.alternatives].map((one) => h("div",
      h("div.headline",
        h("h2", { dir: "auto" }, headline(one)),
        h("span.aside", one.inferred && "inferred · ", `${percent(one.confidence)} confidence`)),
      one.conclusion && h("p", one.conclusion, " This follows from:"),
      evidence(one))),
    takeAway(() => [question, [answer, ...answer.alternatives].map(answerText)]));
}

function headline(answer) {
  if (answer.instructions.length) return count(answer.instructions.length, "step");
  if (answer.is_sentence) return "The best sentence";
  if (answer.working?.groups.length > 1) return count(answer.working.groups.length, "result");
  return answer.kind === "excerpt" ? answer.sources[0].section.at(-1) ?? "From your documents" : answer.text;
}

export function otherExcerpts({ kind, excerpts, working: computed }) {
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

export const marked = (answer) => (["excerpt", "yes_no"].includes(answer.kind) ? null : answer.text);

function answerText(answer) {
  const { instructions, kind, sources, text } = answer;
  if (instructions.length) {
    return instructions.map((step, at) => `${at + 1}. ${step.text} (${placeText(step.source)})`);
  }
  if (answer.working) return [answer.working.groups.length < 2 && text, workingText(answer)];
  return [kind !== "excerpt" && text, answer.conclusion, sources.map(cited)];
}

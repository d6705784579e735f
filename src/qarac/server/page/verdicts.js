// Renders the check of one claim.

import { cited, quotations } from "./citations.js";
import { h, percent } from "./dom.js";
import { working, workingText } from "./working.js";

export const VERDICTS = { refuted: "Refuted", disputed: "Disputed", unknown: "Unknown", supported: "Supported" };

const silence = ({ notices }) => !notices.length && "Your documents don't say.";

/** Render a verdict with its evidence. A statement of a draft has a `number`, and is not repeated. */
export function verdict(result, number) {
  return h(`article.card.${result.verdict}`,
    h("div.headline",
      h(`h2.verdict.${result.verdict}`, number && `${number}. `, VERDICTS[result.verdict]),
      h("span.aside", result.verdict === "unknown" ? silence(result) : `${percent(result.confidence)} confidence`)),
    !number && h("p.claim", { dir: "auto" }, result.claim),
    result.parts.length > 0 && h("ul.parts", result.parts.map((part) =>
      h("li", h(`strong.${part.verdict}`, VERDICTS[part.verdict]), ": ", h("bdi", part.claim)))),
    evidence(result));
}

const figure = ({ working: { values } }) => `The table gives ${values.join(", ")}.`;
const computed = (result) => [h("p.claim", { dir: "auto" }, figure(result)), working(result)];

function evidence(result) {
  if (result.working) return computed(result);
  const side = (label, sources) => sources.length > 0 && h("div", h("h3.label", label), quotations(sources));
  return [
    h("div.sides", side("For", result.supporting), side("Against", result.refuting)),
    result.parts.filter((part) => part.working).map(computed),
  ];
}

export function verdictText(result) {
  return [
    `${VERDICTS[result.verdict]}: ${result.draft?.quote ?? result.claim}`,
    result.parts.map((part) => `- ${VERDICTS[part.verdict]}: ${part.claim}`),
    result.working ? [figure(result), workingText(result)] : [
      result.supporting.map((source) => `For: ${cited(source)}`),
      result.refuting.map((source) => `Against: ${cited(source)}`),
    ],
  ];
}

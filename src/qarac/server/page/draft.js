// Shows a checked draft as the draft, with statements marked in place and their evidence under each paragraph.

import { announce, count, fill, h } from "./dom.js";
import { takeAway } from "./takeaway.js";
import { verdict, VERDICTS, verdictText } from "./verdicts.js";

const ERRORS = ["refuted", "disputed"];

export function checkedDraft({ checks, unchecked }) {
  const paragraphs = paragraphsOf([
    ...checks.map((check) => ({ ...check.draft, check, kind: check.verdict })),
    ...unchecked.map((source) => ({ ...source, kind: "unchecked" })),
  ]);
  const totals = Object.groupBy(paragraphs.flat(), ({ kind }) => kind);
  const errors = ERRORS.flatMap((kind) => totals[kind] ?? []).length;
  const unknown = totals.unknown ? `, and ${totals.unknown.length} unknown` : "";
  const tally = `${errors ? count(errors, "error") : "No errors"} in ${count(checks.length, "statement")}${unknown}`;
  const on = new Set(ERRORS);
  const body = h("div.draft");
  const isMarked = ({ kind }) => on.has(kind);
  const shown = () => paragraphs.map((all) => (on.has("only") ? all.filter(isMarked) : all)).filter((all) => all.length);
  const numbers = () => new Map(paragraphs.flat().filter((one) => one.check && isMarked(one)).map((one, at) => [one, at + 1]));

  function draw() {
    const numbered = numbers();
    fill(body, shown().map((sentences) => [
      h("p.prose", { dir: "auto" }, sentences.map((one, at) =>
        [at > 0 && one.gap, isMarked(one) ? mark(one, numbered.get(one)) : one.quote])),
      sentences.filter((one) => numbered.has(one)).map((one) => verdict(one.check, numbered.get(one))),
    ]));
  }

  function text() {
    const numbered = numbers();
    const noted = (one, at) => `${at ? one.gap : ""}${one.quote}${numbered.has(one) ? ` [${numbered.get(one)}]` : ""}`;
    const note = ([one, number]) => ["", `[${number}] ${verdictText(one.check).flat(Infinity).join("\n")}`];
    return [tally, shown().map((sentences) => ["", sentences.map(noted).join("")]), [...numbered].map(note)];
  }

  const toggle = (name, label) => h("label", h("input", {
    type: "checkbox", checked: on.has(name),
    onchange: ({ target }) => {
      on[target.checked ? "add" : "delete"](name);
      draw();
    },
  }), label);

  announce(tally);
  draw();
  return [
    h("div.headline", h("p.tally", tally), takeAway(text)),
    h("fieldset.filter", h("legend", "Mark"),
      Object.entries({ ...VERDICTS, unchecked: "Not checked" }).map(([kind, label]) =>
        totals[kind] && toggle(kind, `${label} (${totals[kind].length})`)),
      toggle("only", "Hide the rest")),
    body,
  ];
}

function mark({ kind, quote }, number) {
  return [h(`mark.${kind}`, quote), h("span.unseen", ` (${VERDICTS[kind] ?? "Not checked"})`), number && h("sup", `${number}`)];
}

/** Put sentences in order and into paragraphs. Each gets the `gap` that comes before it. */
function paragraphsOf(sentences) {
  const paragraphs = [];
  let last;
  for (const one of sentences.toSorted((first, second) => first.start - second.start)) {
    const isSameLine = last?.line === one.line;
    if (!last || (!isSameLine && one.start - last.end > 1)) paragraphs.push([]);
    paragraphs.at(-1).push({ ...one, gap: isSameLine ? " " : "\n" });
    last = one;
  }
  return paragraphs;
}

// The Summary view: the main points of a question's results or of one document, or an overview of many.

import { caveats } from "./activity.js";
import { call } from "./api.js";
import { place, placeText } from "./citations.js";
import { announce, count, empty, field, go, h, link, select } from "./dom.js";
import { fileName, library, scope, within } from "./library.js";
import { awaiting } from "./region.js";
import { takeAway } from "./takeaway.js";

const LISTED = 200;
const KINDS = { contract: "Contract", report: "Report", paper: "Paper", minutes: "Minutes", general: "General" };

export function summary(parameters) {
  const question = parameters.get("q")?.trim() || null;
  const ids = parameters.getAll("id");
  const sentences = Number(parameters.get("n")) || null;
  const kind = parameters.get("kind") || null;
  const topic = h("input", { type: "search", value: question, placeholder: "Everything", maxlength: 2000, dir: "auto" });
  const length = h("input", { type: "number", value: sentences, min: 1, max: 500, placeholder: "Auto" });
  const kinds = select([["", "Auto"], ...Object.entries(KINDS)], kind);
  const onsubmit = (event) => {
    event.preventDefault();
    go(link("summary", { q: topic.value.trim(), id: ids, n: length.value || null, kind: kinds.value || null }));
  };
  const heading = h("h1", "Summary");

  async function points() {
    const found = await call("summarize", { question, sentences, kind, within: within(ids) });
    const tally = count(found.sentences.length, "point");
    announce(tally);
    if (!found.text) return [caveats(found.notices), empty("Nothing to summarise", question && "Try other words.")];
    if (ids.length === 1) heading.textContent = `Summary of ${fileName(found.sentences[0].sources[0].path)}`;
    const groups = [...Map.groupBy(found.sentences, ({ group }) => group)];
    const readAs = found.kind !== "general" && KINDS[found.kind]?.toLowerCase();
    const text = () => [
      heading.textContent, question,
      groups.map(([group, some]) => ["", group || null, some.map(pointText)]),
      found.left_out.length > 0 && ["", `Left out: ${found.left_out.map(fileName).join(", ")}`],
    ];
    return [
      question && h("p.printed.question", { dir: "auto" }, question),
      scope(ids, "summary", { q: question ?? "" }),
      caveats(found.notices),
      h("div.headline", h("p.tally", tally, readAs && h("span.aside", ` · kind: ${readAs}`)), takeAway(text)),
      groups.map(([group, some]) => [group && h("h2.label", { dir: "auto" }, group), h("section.card", some.map(point))]),
      leftOut(found.left_out),
    ];
  }

  return {
    title: "Summary",
    focus: !parameters.size && topic,
    content: [
      heading,
      h("form.fields", { onsubmit },
        field("Topic", topic, ".long"), field("Sentences", length), field("Kind", kinds), h("button", "Summarise")),
      parameters.size > 0 && awaiting("Summarising…", points, { needsAll: !ids.length }),
    ],
  };
}

/** A label that is a file's name becomes the name that tells it apart from other files. */
function labelOf({ label, sources: [source] }) {
  return source?.path.split(/[\\/]/).at(-1) === label ? fileName(source.path) : label;
}

function point(one, at, all) {
  return [
    one.label && (!at || labelOf(one) !== labelOf(all[at - 1])) && h("p.subject", h("bdi", labelOf(one))),
    h("figure", h("blockquote", { dir: "auto" }, one.text), h("figcaption", one.sources.map(place))),
  ];
}

const pointText = (one) =>
  `- ${one.label && `${labelOf(one)}: `}${one.text} (${one.sources.map(placeText).join("; ")})`;

function leftOut(paths) {
  const listed = new Set(paths.slice(0, LISTED));
  return paths.length > 0 && h("details.excerpts",
    h("summary", `${count(paths.length, "document")} left out for lack of room`),
    h("ul",
      library.documents.filter(({ path }) => listed.has(path)).map(({ id, name }) =>
        h("li", h("a", { href: link("summary", { id }) }, h("bdi", name)))),
      paths.length > LISTED && h("li", `and ${paths.length - LISTED} more`)));
}

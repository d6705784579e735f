// The Summary view: the main points of a question's results, of one document, or of all of them.

import { forget, recall } from "./api.js";
import { fileName, place } from "./citations.js";
import { announce, awaiting, count, empty, go, h, link, notices } from "./dom.js";

const SENTENCES = 5;

export function summary(parameters) {
  const question = parameters.get("q");
  const within = parameters.getAll("id");
  const sentences = Number(parameters.get("n")) || SENTENCES;
  const label = "A topic, or nothing for everything";
  const topic = h("input", {
    type: "search", value: question, placeholder: label, "aria-label": label, maxlength: 2000, dir: "auto",
  });
  const length = h("input.number", {
    type: "number", value: sentences, min: 1, max: 500, required: true, "aria-label": "Sentences", title: "Sentences",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    forget();
    go(link("summary", { q: topic.value.trim() || null, id: within, n: length.value }));
  };
  const heading = h("h1", "Summary");

  async function points() {
    const found = await recall("summarize", { question, sentences, within: within.length ? within : null });
    announce(count(found.sentences.length, "sentence"));
    if (!found.text) return [notices(found.notices), empty("Nothing to summarise", "Try other words.")];
    if (within.length === 1) heading.textContent = `Summary of ${fileName(found.sentences[0].sources[0].path)}`;
    return [
      notices(found.notices),
      h("section.card", found.sentences.map(({ text, sources }) =>
        h("figure", h("blockquote", { dir: "auto" }, text), h("figcaption", sources.map(place))))),
    ];
  }

  return {
    title: "Summary",
    focus: !parameters.size && topic,
    content: [
      heading,
      h("form.box", { onsubmit }, topic, length, h("button", "Summarise")),
      parameters.size > 0 && awaiting("Summarising…", points),
    ],
  };
}

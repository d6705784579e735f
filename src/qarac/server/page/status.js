// The Status view: what the index holds, and which files it had to skip.

import { call } from "./api.js";
import { capitalised, count, h, notices } from "./dom.js";
import { awaiting } from "./region.js";

const LISTED = 200;

export function status() {
  return { title: "Index", tab: "documents", content: [h("h1", "Index"), awaiting("Looking…", report)] };
}

async function report() {
  const state = await call("status");
  const fact = (name, ...values) => [h("dt", name), h("dd", values)];
  return [
    notices([
      ...(state.complete ? [] : ["The index is only partly built, so answers may be incomplete."]),
      ...state.missing.map((path) => `${path} is missing. Its documents stay in the index.`),
    ]),
    h("dl.card",
      fact("Folders", state.folders.map((path) => h("div", h("bdi", path)))),
      fact("Files", state.files.toLocaleString("en")),
      fact("Passages", state.passages.toLocaleString("en")),
      fact("Encoder", state.encoder),
      fact("Kept in", state.location)),
    problems("skipped", state.skipped),
    problems("read in part", state.partial),
    !state.skipped.length && !state.partial.length && h("p.aside", "No file was skipped."),
  ];
}

function problems(fate, list) {
  return list.length > 0 && [
    h("h2.label", `${count(list.length, "file")} ${fate}`),
    [...Map.groupBy(list, (problem) => problem.reason)].map(([reason, files]) =>
      h("details.card", { open: files.length <= 5 },
        h("summary", `${capitalised(reason)} (${files.length})`),
        h("ul",
          files.slice(0, LISTED).map(({ path }) => h("li", h("bdi", path))),
          files.length > LISTED && h("li", `and ${files.length - LISTED} more`)))),
  ];
}

// The Compare view: two editions side by side, with the material changes first.

import { call } from "./api.js";
import { cited, place } from "./citations.js";
import { announce, capitalised, count, empty, field, go, h, link, notices, select, wrapped } from "./dom.js";
import { fileWith, readable } from "./library.js";
import { awaiting } from "./region.js";
import { takeAway } from "./takeaway.js";

export function compare(parameters) {
  const ids = { old: parameters.get("old"), new: parameters.get("new") };
  return {
    title: "Compare",
    isWide: true,
    content: [
      h("h1", "Compare two editions"),
      awaiting("", () => chooser(ids)),
      ids.old && ids.new && awaiting("Comparing…", () => comparison(ids)),
    ],
  };
}

function chooser(ids) {
  const files = readable().map(({ id, name }) => [id, name]);
  if (files.length < 2) {
    return empty("Two documents are needed", "Add both editions to your ", h("a", { href: link("documents") }, "documents"), ".");
  }
  const [before, after] = ["old", "new"].map((side) => select([["", "Choose a file"], ...files], ids[side], {
    required: true, onchange: ({ target }) => (ids[side] = target.value),
  }));
  const onsubmit = (event) => {
    event.preventDefault();
    const [old, latest] = event.submitter?.name === "swap" ? [after, before] : [before, after];
    go(link("compare", { old: old.value, new: latest.value }));
  };
  return h("form.fields", { onsubmit },
    field("Old edition", before, ".long"), field("New edition", after, ".long"),
    h("button", "Compare"), h("button.quiet", { name: "swap" }, "Swap"));
}

async function comparison(ids) {
  const [old, latest] = [ids.old, ids.new].map((id) => fileWith(id)?.name);
  if (!old || !latest) return empty("One of these files is no longer in your documents", "Choose another.");
  const { changes, notices: gaps } = await call("compare", ids);
  const [material, others] = [true, false].map((flag) => changes.filter((change) => change.material === flag));
  const tally = `${count(changes.length, "change")}, ${material.length} material`;
  const title = `Changes from ${old} to ${latest}`;
  announce(tally);
  if (!changes.length) return [notices(gaps), empty("No changes", "The two editions have the same words.")];
  const part = (heading, some, first) =>
    some.length > 0 && [h("h2.label", heading), some.map((change, at) => card(change, first + at))];
  return [
    h("p.printed", title),
    notices(gaps),
    h("div.headline", h("p.tally", tally), takeAway(() => [title, tally, gaps, changes.map(changeText)])),
    part("Material changes", material, 1),
    part("Other changes", others, material.length + 1),
  ];
}

function card(change, number) {
  const side = (label, source, tag) => h("div", h("h4.label", label), source
    ? h("figure", h("blockquote", { dir: "auto" }, wrapped(source.quote, source.marks, tag)), h("figcaption", place(source)))
    : h("p.aside", "Not in this edition"));
  return h("article.card",
    h("div.headline", h("h3", `${number}. ${change.reason}`), h("span.aside", capitalised(change.kind))),
    h("div.sides", side("Old", change.old, "del"), side("New", change.new, "ins")));
}

function changeText(change, at) {
  return ["", `${at + 1}. ${change.reason}${change.material ? " (material)" : ""}`,
    change.old && `Old: ${cited(change.old)}`, change.new && `New: ${cited(change.new)}`];
}

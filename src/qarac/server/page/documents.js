// The Documents view: every file with its state, and what can be done with those that are chosen.

import { announce, capitalised, count, empty, field, fill, go, h, link, select } from "./dom.js";
import { isReadable, library, loadLibrary, MAX_CHOSEN, readable } from "./library.js";
import { awaiting } from "./region.js";
import { dropZone } from "./uploads.js";

const PAGE = 200;
const STATES = { indexed: "Indexed", partial: "Read in part", changed: "Changed", skipped: "Skipped" };
const VIEWS = { ask: "Ask", review: "Review", summary: "Summarise", conflicts: "Find conflicts" };

export function documents() {
  const chosen = new Set();
  let shown = PAGE;
  const oninput = () => {
    shown = PAGE;
    announce(count(draw().length, "file"));
  };
  const words = h("input", { type: "search", dir: "auto", oninput });
  const state = select([["", "Any"], ...Object.entries(STATES)], "", { oninput });
  const [list, actions] = [h("div"), h("div.actions.chosen")];

  function drawActions() {
    const ids = [...chosen];
    const button = (label, address, isPossible) =>
      h("button.quiet", { onclick: () => go(address), disabled: !isPossible }, label);
    fill(actions,
      h("span.aside", ids.length > MAX_CHOSEN ? `Choose at most ${count(MAX_CHOSEN, "file")}` : `${ids.length} chosen`),
      Object.entries(VIEWS).map(([view, label]) =>
        button(label, link(view, { id: ids }), ids.length > 0 && ids.length <= MAX_CHOSEN)),
      button("Compare two", link("compare", { old: ids[0], new: ids[1] }), ids.length === 2));
  }

  function tick(files, label, after) {
    const onchange = ({ target }) => {
      for (const { id } of files) chosen[target.checked ? "add" : "delete"](id);
      after(target.checked);
      drawActions();
    };
    const checked = files.length > 0 && files.every(({ id }) => chosen.has(id));
    return h("input", { type: "checkbox", "aria-label": label, checked, disabled: !files.length, onchange });
  }

  function draw() {
    const sought = words.value.toLowerCase().split(/\s+/);
    const root = library.folder ?? "";
    const files = library.documents.filter(({ path, state: its }) => {
      const text = path.slice(path.startsWith(root) ? root.length : 0).toLowerCase();
      return [its, ""].includes(state.value) && sought.every((word) => text.includes(word));
    });
    const usable = files.filter(isReadable);
    const all = tick(usable, "Choose all that are listed", (isOn) => {
      for (const box of list.querySelectorAll("li input:enabled")) box.checked = isOn;
    });
    const box = (file) => tick([file].filter(isReadable), `Choose ${file.name}`, () => {
      all.checked = usable.every(({ id }) => chosen.has(id));
    });
    const more = () => {
      shown += PAGE;
      draw();
      list.querySelectorAll("li")[shown - PAGE].querySelector("a")?.focus();
    };
    fill(list,
      h("p.file", all, h("span.aside", count(files.length, "file"))),
      h("ul.files", files.slice(0, shown).map((file) => row(file, box(file)))),
      files.length > shown && h("button.quiet", { onclick: more }, "Show more"));
    drawActions();
    return files;
  }

  async function listing() {
    await loadLibrary({ force: true });
    const present = new Set(readable().map(({ id }) => id));
    for (const id of chosen) if (!present.has(id)) chosen.delete(id);
    if (!library.documents.length) {
      return dropZone() ?? empty("There are no documents yet", "Add some with ", h("code", "qarac open FOLDER"), ".");
    }
    draw();
    return [dropZone(), h("div.fields", field("Filter by name", words, ".long"), field("State", state)), actions, list];
  }

  return {
    title: "Documents",
    content: [
      h("div.headline", h("h1", "Documents"), h("a.aside", { href: link("status") }, "About the index")),
      awaiting("Looking…", listing),
    ],
  };
}

function row(file, box) {
  const { id, name, path, state, reason } = file;
  const label = h("bdi", { title: path }, name);
  return h("li.file", box,
    h("div", isReadable(file) ? h("a", { href: link("document", { id }) }, label) : label,
      reason && h("div.aside", capitalised(reason))),
    h(`span.state.${state}`, STATES[state]),
    isReadable(file) && h("a.aside", { href: link("summary", { id }), "aria-label": `Summarise ${name}` }, "Summarise"));
}

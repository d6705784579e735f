// Adds files and folders that are dropped on the page or chosen from a dialogue.

import { LASTING, request } from "./api.js";
import { announce, count, fill, h, link, notices } from "./dom.js";
import { library, loadLibrary } from "./library.js";

const LISTED = 20;

const panel = document.getElementById("uploads");
let queue = Promise.resolve();
let [added, refused] = [0, []];

const isHidden = (path) => path.split("/").some((name) => name.startsWith("."));

export function dropZone() {
  if (!library.uploads) return null;
  const chooser = (label, webkitdirectory) => {
    const onchange = () => {
      add([...input.files].map((file) => ({ file, path: file.webkitRelativePath || file.name })));
      input.value = "";
    };
    const input = h("input", { type: "file", multiple: true, hidden: true, webkitdirectory, onchange });
    return [input, h("button.quiet", { onclick: () => input.click() }, label)];
  };
  return h("section.empty.drop",
    h("h2", "Drop files or folders anywhere on this page"),
    h("p", "They are copied to ", h("bdi", library.folder), "."),
    h("div.actions", chooser("Choose files", false), chooser("Choose a folder", true)));
}

export function acceptDrops() {
  const onFiles = (name, handle) => addEventListener(name, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover" && library.uploads);
    handle?.(event.dataTransfer);
  });
  onFiles("dragover");
  onFiles("dragleave");
  onFiles("drop", async ({ items }) => {
    // The items can only be read before the first await.
    const found = [...items].filter(({ kind }) => kind === "file").map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesUnder(entry) : { file, path: file.name };
    });
    try {
      const files = (await Promise.all(found)).flat();
      await loadLibrary();
      if (library.uploads) add(files);
      else report(notices(["This server is read-only. To add files from the page, start it with: qarac open FOLDER"]));
    } catch (error) {
      report(notices([`The files can't be added. ${error.message}`]));
    }
  });
}

async function filesUnder(entry) {
  const path = entry.fullPath.slice(1);
  if (isHidden(path)) return [];
  if (entry.isFile) return [{ path, file: await new Promise((...ends) => entry.file(...ends)) }];
  const [reader, found] = [entry.createReader(), []];
  for (;;) {
    const batch = await new Promise((...ends) => reader.readEntries(...ends));
    if (!batch.length) return found.flat();
    for (const child of batch) found.push(await filesUnder(child));
  }
}

function add(files, overwrite = false) {
  const shown = files.filter(({ path }) => !isHidden(path));
  scrollTo(0, 0); // To the panel.
  queue = queue.then(async () => {
    for (const [done, { path, file }] of shown.entries()) {
      fill(panel, h("label", `Adding ${done + 1} of ${shown.length}`, h("progress", { value: done, max: shown.length })));
      refused = refused.filter((other) => other.path !== path);
      try {
        await request(`files?${new URLSearchParams({ path, overwrite })}`, null, { ...LASTING, method: "PUT", body: file });
        added += 1;
      } catch (error) {
        refused.push({ path, file, exists: error.status === 409, reason: error.message });
      }
    }
    showOutcome();
    if (overwrite) panel.querySelector("button").focus();
  });
}

function showOutcome() {
  const existing = refused.filter(({ exists }) => exists);
  const replace = (files, label, name) =>
    h("button.quiet", { onclick: () => add(files, true), "aria-label": name }, label);
  const tally = `${count(added, "file")} added${refused.length ? `, ${refused.length} not added` : ""}.`;
  announce(tally);
  report(
    h("p", tally, " ", added > 0 && h("a", { href: link("documents") }, "See your documents")),
    refused.length > 0 && h("ul",
      refused.slice(0, LISTED).map((one) => h("li", h("bdi", one.path), ": ",
        one.exists ? ["there is already a file of this name. ", replace([one], "Replace", `Replace ${one.path}`)] : one.reason)),
      refused.length > LISTED && h("li", `and ${refused.length - LISTED} more`)),
    existing.length > 1 && replace(existing, `Replace all ${existing.length}`));
}

function report(...content) {
  const onclick = () => {
    [added, refused] = [0, []];
    fill(panel);
    document.querySelector("h1").focus();
  };
  fill(panel, h("div.card", h("div", content), h("button.quiet", { onclick }, "Close")));
}

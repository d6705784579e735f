// The document viewer, which opens at a quote: as text, as a PDF's page, or as a spreadsheet's table.

import { call } from "./api.js";
import { empty, fill, h, link, notices, readdress, wrapped } from "./dom.js";
import { fileName, fileWith, isReadable } from "./library.js";
import { pageControls, picture } from "./pages.js";
import { awaiting } from "./region.js";
import { sheet } from "./sheet.js";

const REACH = 30_000; // Characters shown on each side of the quote, and added by "Show more".

export function viewer(parameters) {
  const at = Object.fromEntries(parameters); // `page` is the quote's, and `on` the one that is shown.
  const route = `documents/${encodeURIComponent(at.id)}`;
  const span = [Number(at.start) || 0, Number(at.end) || 0];
  let range = [Math.max(0, span[0] - REACH), span[1] + REACH];
  let isNewPlace = true;
  const turned = {};
  const name = h("h1", "Document");
  const controls = h("div.actions");

  /** Show another page or form of the document. The history keeps one entry for them all. */
  function move(changes) {
    readdress(link("document", Object.assign(at, changes)));
    isNewPlace = true;
    region.load({ isQuiet: true });
  }

  const more = (label, side, step) => h("button.quiet", {
    onclick: async () => {
      range[side] = Math.max(0, range[side] + step);
      const [above, below] = [scrollY, document.body.scrollHeight - scrollY];
      await region.load({ isQuiet: true });
      scrollTo(0, side ? above : document.body.scrollHeight - below);
    },
  }, label);

  function showControls(...buttons) {
    const focused = controls.contains(document.activeElement) && document.activeElement.name;
    fill(controls, buttons);
    if (focused) controls.querySelector(`[name=${focused}]`)?.focus({ preventScroll: true });
  }

  async function content() {
    const file = fileWith(at.id);
    if (!file || !isReadable(file)) {
      showControls();
      return empty("This file is no longer in your documents", "It may have been moved or deleted. ",
        h("a", { href: link("documents") }, "See your documents"), ".");
    }
    const excerpt = await call(`${route}?start=${range[0]}&end=${range[1]}`);
    const mark = relocated(span, at.quote, excerpt);
    name.textContent = document.title = fileName(excerpt.path);
    const text = () => [
      excerpt.start > 0 && more("Show more above", 0, -REACH),
      h("div.text", paragraphs(excerpt, mark)),
      excerpt.start + [...excerpt.text].length < excerpt.length && more("Show more below", 1, REACH),
    ];
    const form = file.is_sheet ? "table" : /\.pdf$/i.test(file.path) && "page";
    const number = Number(at.on || at.page) || 1;
    const isText = !form || at.view === "text";
    const toText = () => {
      // The text has no page breaks, so without a quote the place is in proportion to the page.
      if (!span[1] && excerpt.pages) {
        const offset = Math.floor(excerpt.length * (number - 1) / excerpt.pages);
        range = [offset, offset + REACH];
      }
      move({ view: "text" });
    };
    showControls(
      !isText && form === "page" && pageControls(number, excerpt.pages, (on) => move({ on })),
      form && h("button.quiet", { name: "form", onclick: isText ? () => move({ view: null }) : toText },
        isText ? `Show the ${form}` : "Show as text"));
    const original = () => (form === "table"
      ? sheet(route, mark ?? [0, 0], Number(at.row), turned)
      : picture(route, { number, quotePage: Number(at.page), mark, excerpt, isNewPlace, turn: (on) => move({ on }) }));
    const fallback = (error) => {
      if (!error.status) throw error;
      return [notices([`${error.message}. This is the text as it was indexed.`]), text()];
    };
    return [
      h("p.aside", h("bdi", excerpt.path), " · ", h("a", { href: link("ask", { id: at.id }) }, "Ask"),
        " · ", h("a", { href: link("summary", { id: at.id }) }, "Summarise")),
      !mark && notices(["The document has changed, and no longer has that quote here."]),
      (!isText && (await original().catch(fallback))) || text(),
    ];
  }

  const region = awaiting("Opening…", content);
  region.addEventListener("loaded", () => {
    if (!isNewPlace || !region.isConnected) return;
    isNewPlace = false;
    const marked = region.querySelector(".text mark, tr.marked > *");
    if (marked) marked.scrollIntoView({ block: "center" });
    else scrollTo(0, 0);
  });

  const back = history.length > 1 && h("button.quiet", { onclick: () => history.back() }, "← Back");
  return { title: "Document", tab: "documents", content: [h("div.toolbar", back, name, controls), region] };
}

/** Find the quote's current offsets by its first words, or return null if it is gone. */
function relocated([start, end], opening, excerpt) {
  const points = [...excerpt.text];
  if (!opening || points.slice(start - excerpt.start).join("").startsWith(opening)) return [start, end];
  const index = excerpt.text.indexOf(opening);
  const moved = excerpt.start + [...excerpt.text.slice(0, index)].length;
  return index < 0 ? null : [moved, moved + end - start];
}

function paragraphs(excerpt, mark) {
  const headings = new Set(excerpt.headings);
  let next = excerpt.start;
  return excerpt.text.split("\n\n").map((text) => {
    const start = next;
    next += [...text].length + 2;
    const marks = mark ? [mark.map((offset) => offset - start)] : [];
    const tag = headings.has(start) ? "h2" : "p";
    return text.trim() && h(tag, { dir: "auto" }, wrapped(text, marks));
  });
}

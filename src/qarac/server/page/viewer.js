// The document viewer, which opens at a quote. A PDF is shown as an image of its page.

import { call, request } from "./api.js";
import { fileName } from "./citations.js";
import { awaiting, h, link, notices, wrapped } from "./dom.js";

const REACH = 30_000; // Characters shown on each side of the quote, and added by "Show more".
const HIGHLIGHTER = [255, 232, 130]; // The colour with which the server marks a page.

export function viewer(parameters) {
  const at = Object.fromEntries(parameters);
  const route = `documents/${encodeURIComponent(at.id)}`;
  const span = [Number(at.start) || 0, Number(at.end) || 0];
  const range = [Math.max(0, span[0] - REACH), span[1] + REACH];
  const name = h("h1", "Document");

  const region = awaiting("Opening…", async () => {
    const excerpt = await call(`${route}?start=${range[0]}&end=${range[1]}`);
    const mark = relocated(span, at.quote, excerpt);
    const more = (label, side, step) => h("button.quiet", {
      onclick: async () => {
        range[side] = Math.max(0, range[side] + step);
        const below = document.body.scrollHeight - scrollY;
        const above = scrollY;
        await region.load();
        scrollTo(0, side ? above : document.body.scrollHeight - below);
      },
    }, label);
    name.textContent = document.title = fileName(excerpt.path);
    const text = [
      excerpt.start > 0 && more("Show more above", 0, -REACH),
      h("div.text", paragraphs(excerpt, mark)),
      excerpt.start + [...excerpt.text].length < excerpt.length && more("Show more below", 1, REACH),
    ];
    const switcher = (label, view) => h("a", { href: link("document", { ...at, view }) }, label);
    const asPage = at.page && at.view !== "text";
    return [
      h("p.aside", h("bdi", excerpt.path), " · ", h("a", { href: link("summary", { id: excerpt.id }) }, "Summarise"),
        at.page && [" · ", asPage ? switcher("Show as text", "text") : switcher("Show the page")]),
      !mark && notices(["The document has changed, and no longer has that quote here."]),
      asPage ? await page(route, Number(at.page), mark ?? [0, 0], excerpt, text) : text,
    ];
  });
  region.loaded.then(() => region.querySelector(".text mark")?.scrollIntoView({ block: "center" }));

  const back = history.length > 1 && h("button.quiet", { onclick: () => history.back() }, "← Back");
  return { title: "Document", content: [h("div.toolbar", back, name), region] };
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

async function page(route, number, [start, end], excerpt, fallback) {
  let picture;
  try {
    picture = await (await request(`${route}/pages/${number}?start=${start}&end=${end}`)).blob();
  } catch (error) {
    return [notices([`${error.message}. This is the text as it was indexed.`]), fallback];
  }
  const quote = [...excerpt.text].slice(start - excerpt.start, end - excerpt.start).join("");
  const turn = (page, label) => h("a", { href: link("document", { id: excerpt.id, page }) }, label);
  const image = h("img.page", {
    src: URL.createObjectURL(picture),
    alt: `Page ${number}${quote && ", with the quote marked"}`,
    onload: () => {
      URL.revokeObjectURL(image.src);
      const { top, height } = image.getBoundingClientRect();
      if (quote) scrollBy(0, top + height * depthOfMark(image) - innerHeight / 2);
    },
  });
  return h("figure",
    quote && h("blockquote", { dir: "auto" }, quote),
    h("figcaption.pager",
      number > 1 && turn(number - 1, "← Previous"), `Page ${number}`,
      number < excerpt.pages && turn(number + 1, "Next →")),
    image);
}

/** Return how far down a page image the highlight starts, from 0 to 1. */
function depthOfMark(image) {
  const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext("2d");
  canvas.drawImage(image, 0, 0);
  const { data } = canvas.getImageData(0, 0, image.naturalWidth, image.naturalHeight);
  for (let at = 0; at < data.length; at += 4) {
    if (HIGHLIGHTER.every((level, channel) => data[at + channel] === level)) return at / data.length;
  }
  return 0;
}

// Renders sources. Each links to its place in the document.

import { h, link, wrapped } from "./dom.js";
import { fileName } from "./library.js";

/** Return a source's URL. It includes the quote's first words, to find it again after an edit. */
export function address({ document: id, start, end, page, row, quote }) {
  return link("document", { id, start, end, page, row, quote: [...quote].slice(0, 40).join("") });
}

export function spot(source) {
  const page = source.page_label ? `${source.page} (printed “${source.page_label}”)` : source.page;
  const fields = { in: source.part, at: source.time, page, slide: source.slide, sheet: source.sheet };
  Object.assign(fields, source.row == null ? { line: source.line } : { row: source.row });
  const parts = Object.entries(fields).filter(([, value]) => value != null).map((pair) => pair.join(" "));
  const named = `/${source.sheet}/${source.part}/`;
  const section = source.section.filter((name) => !named.includes(`/${name}/`));
  section.splice(source.part ? 1 : 0, section.length - 3);  // An attachment keeps its message.
  if (section.length) parts.push(section.join(" › "));
  return parts.join(" · ");
}

export function place(source) {
  const name = h("a", { href: address(source), title: source.path }, h("bdi", fileName(source.path)));
  return h("span.place", name, spot(source) && [" · ", spot(source)]);
}

export const placeText = (source) => [fileName(source.path), spot(source)].filter(Boolean).join(" · ");

/** Return a quote and its place as plain text. */
export const cited = (source) => `“${source.quote}” (${placeText(source)})`;

/** Find the first occurrence of some words in a text, with any white space between them. */
export function spanOf(words, text) {
  const pattern = words?.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/ /g, "\\s+");
  const found = pattern && (text.match(`(?<!\\w)${pattern}(?!\\w)`) ?? text.match(pattern));
  if (!found) return [];
  const start = [...text.slice(0, found.index)].length;
  return [[start, start + [...found[0]].length]];
}

export function quotation(places, marks = []) {
  return h("figure",
    h("blockquote", { dir: "auto" }, wrapped(places[0].quote, marks)),
    h("figcaption", places.map(place)));
}

/** Render an excerpt with its own line breaks, and its best words highlighted. */
export function excerpt(places) {
  return h("figure",
    h("blockquote.excerpt", { dir: "auto" }, wrapped(places[0].quote, places[0].marks)),
    h("figcaption", places.map(place)));
}

/** Render each distinct quote once, above its locations, with any `words` highlighted. */
export function quotations(sources, words) {
  return [...Map.groupBy(sources, (source) => source.quote)].map(([quote, places]) =>
    quotation(places, spanOf(words, quote)));
}

// Shows how an answer was computed from a table: the operation in words, and the cells that it used.

import { address, place, placeText } from "./citations.js";
import { h, scrolling } from "./dom.js";

const SHOWN = { value: (text) => h("mark", text), condition: (text) => h("strong", text), label: (text) => text };

const wholeTable = (source) => ({ ...source, row: null, line: null });

/** Show each group's value with a bar, if the values are all amounts of one kind. */
function chart(groups) {
  const parts = groups.map(({ value }) => value.replaceAll(",", "").match(/^(\D*?)(\d+(?:\.\d+)?)(\D*)$/));
  const hasBars = parts.every((part) => part && !part[1].includes("-") && part[1] + part[3] === parts[0][1] + parts[0][3]);
  const max = hasBars && Math.max(...parts.map((part) => Number(part[2])));
  return scrolling("The value for each group", ".groups",
    h("tbody", groups.map(({ label, value }, at) => h("tr",
      h("th", { scope: "row", dir: "auto" }, label),
      h("td", value),
      hasBars && h("td", h("progress", { max, value: parts[at][2], "aria-hidden": "true" }))))));
}

export function working({ working: { operation, rows, count, groups }, sources }) {
  const more = count - rows.length;
  return h("figure.working",
    groups.length > 0 && chart(groups),
    h("p", { dir: "auto" }, operation),
    rows.length > 0 && scrolling("The cells used", "",
      h("thead", h("tr", ["Row", ...rows[0].cells.map((cell) => cell.column)].map((name) =>
        h("th", { scope: "col" }, name)))),
      h("tbody", rows.map(({ source, cells }) => h("tr",
        h("th", { scope: "row" }, h("a", { href: address(source) }, `${source.row}`)),
        cells.map(({ text, role }) => h("td", { dir: "auto" }, text && SHOWN[role](text))))))),
    h("figcaption", sources.length > 0 && place(wholeTable(sources[0])),
      more > 0 && h("span.aside", ` ${more.toLocaleString("en")} more rows are not shown`)));
}

export function workingText({ working: { operation, groups }, sources }) {
  const from = sources.length ? ` (${placeText(wholeTable(sources[0]))})` : "";
  return [...groups.map(({ label, value }) => `${label}: ${value}`), `${operation}${from}`];
}

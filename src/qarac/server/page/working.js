// Shows how an answer was computed from a table: the operation in words, and the cells that it used.

import { address, place } from "./citations.js";
import { h } from "./dom.js";

const SHOWN = { value: (text) => h("mark", text), condition: (text) => h("strong", text), label: (text) => text };

/** Show each group's value with a bar, if the values are all amounts of one kind. */
function chart(groups) {
  const parts = groups.map(({ value }) => value.replaceAll(",", "").match(/^(\D*?)(\d+(?:\.\d+)?)(\D*)$/));
  const hasBars = parts.every((part) => part && !part[1].includes("-") && part[1] + part[3] === parts[0][1] + parts[0][3]);
  const max = hasBars && Math.max(...parts.map((part) => Number(part[2])));
  return h("div.cells.groups", { tabindex: 0, role: "group", "aria-label": "The value for each group" }, h("table",
    h("tbody", groups.map(({ label, value }, at) => h("tr",
      h("th", { scope: "row", dir: "auto" }, label),
      h("td", value),
      hasBars && h("td", h("progress", { max, value: parts[at][2], "aria-hidden": "true" })))))));
}

export function working({ working: { operation, rows, count, groups }, sources }) {
  const more = count - rows.length;
  return h("figure.working",
    groups.length > 0 && chart(groups),
    h("p", { dir: "auto" }, operation),
    rows.length > 0 && h("div.cells", { tabindex: 0, role: "group", "aria-label": "The cells used" }, h("table",
      h("thead", h("tr", ["Row", ...rows[0].cells.map((cell) => cell.column)].map((name) =>
        h("th", { scope: "col" }, name)))),
      h("tbody", rows.map(({ source, cells }) => h("tr",
        h("th", { scope: "row" }, h("a", { href: address(source) }, `${source.row}`)),
        cells.map(({ text, role }) => h("td", { dir: "auto" }, text && SHOWN[role](text)))))))),
    h("figcaption", place({ ...sources[0], row: null, line: null }),
      more > 0 && h("span.aside", ` ${more.toLocaleString("en")} more rows are not shown`)));
}

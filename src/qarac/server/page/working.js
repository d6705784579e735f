// Shows how an answer was computed from a table: the operation in words, and the cells that it used.

import { address, place } from "./citations.js";
import { h } from "./dom.js";

const SHOWN = { value: (text) => h("mark", text), condition: (text) => h("strong", text), label: (text) => text };

export function working({ working: { operation, rows, count }, sources }) {
  const more = count - rows.length;
  return h("figure.working",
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

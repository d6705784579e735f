// Shows a spreadsheet's tables, a run of rows at a time, with the quoted rows marked.

import { call } from "./api.js";
import { field, fill, h, notices, scrolling, select } from "./dom.js";

const ROWS = 200;

/**
 * Return the table that has the span, or null if the span is in no table. `row` is its row in the file.
 * `turned` remembers where the reader has gone from there, for when the sheet is drawn again.
 */
export async function sheet(route, [start, end], row, turned) {
  const run = async (number) => (await call(`${route}/tables?offset=${number * ROWS}&limit=${ROWS}`)).tables;
  const isMarked = (one) => one.start < end && start < one.end;
  let tables = await run(0);
  let chosen = Math.max(0, tables.findLastIndex(({ rows }) => rows[0]?.start < end));
  if (!tables.length) return null;

  let number = 0;
  let [low, high] = [1, Math.ceil(tables[chosen].total / ROWS) - 1];
  for (let guess = Math.floor((row - 2) / ROWS); end && low <= high && !tables[chosen].rows.some(isMarked); guess = NaN) {
    number = guess >= low && guess <= high ? guess : (low + high) >> 1;
    tables = await run(number);
    if (tables[chosen].rows[0].start < start) low = number + 1;
    else high = number - 1;
  }
  if (end && !tables[chosen].rows.some(isMarked)) return null;

  const [body, position] = [h("div"), h("span.aside", { role: "status" })];
  const titleOf = ({ title }, at) => title.split("\n").filter(Boolean).join(" · ") || `Table ${at + 1}`;

  function draw() {
    const { headers, rows, total } = tables[chosen];
    const numbers = [number * ROWS + 1, number * ROWS + rows.length, total].map((one) => one.toLocaleString("en"));
    position.textContent = `Rows ${numbers[0]} to ${numbers[1]} of ${numbers[2]}`;
    fill(body, scrolling(titleOf(tables[chosen], chosen), ".sheet",
      h("thead", h("tr", headers.map((name) => (name ? h("th", { scope: "col", dir: "auto" }, name) : h("td"))))),
      h("tbody", rows.map((one) => h(isMarked(one) ? "tr.marked" : "tr",
        one.cells.map((cell) => h("td", { dir: "auto" }, cell && isMarked(one) ? h("mark", cell) : cell)))))));
  }

  async function turn(table, to) {
    if (to < 0 || (to && to * ROWS >= tables[table].total)) return;
    try {
      [tables, chosen, number] = [await run(to), table, to];
      Object.assign(turned, { table, to });
      draw();
    } catch (error) {
      if (error.name !== "AbortError") fill(body, notices([error.message]));
    }
  }

  const step = (label, by) =>
    tables.some(({ total }) => total > ROWS) && h("button.quiet", { onclick: () => turn(chosen, number + by) }, label);
  draw();
  if (tables[turned.table]) await turn(turned.table, turned.to);
  return [
    tables.length > 1 && h("div.fields", field("Table",
      select(tables.map((table, at) => [at, titleOf(table, at)]), chosen,
        { onchange: ({ target }) => turn(Number(target.value), 0) }), ".long")),
    h("div.actions", position, step("Earlier rows", -1), step("Later rows", 1)),
    body,
  ];
}

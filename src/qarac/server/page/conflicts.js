// The Conflicts view: contradicting sentences side by side, with buttons to dismiss them.

import { forget, recall, request } from "./api.js";
import { quotation } from "./citations.js";
import { announce, awaiting, count, empty, fill, h, notices, percent } from "./dom.js";

export function conflicts() {
  const heading = h("h1", "Conflicts");

  /** The button that was pressed goes away, so the focus moves to the one that takes its place. */
  const change = (route, body, done) => async ({ target }) => {
    const place = [...region.querySelectorAll("article button")].indexOf(target);
    target.disabled = true;
    try {
      await request(`conflicts/${route}`, body);
      forget();
      fill(region, await listing());
      announce(done);
      (region.querySelectorAll("article button")[place] ?? heading).focus();
    } catch (error) {
      target.disabled = false;
      target.parentElement.after(h("p.notice", { role: "alert" }, error.message));
    }
  };

  async function listing() {
    const found = await recall("conflicts", {});
    const restore = h("button.quiet", { onclick: change("restore", {}, "Restored.") },
      `Restore ${found.dismissed} dismissed`);
    announce(count(found.conflicts.length, "conflict"));
    return [
      notices(found.notices),
      h("div.headline",
        found.conflicts.length > 0 && h("p.label", `${count(found.conflicts.length, "conflict")}, surest first`),
        found.dismissed > 0 && restore),
      found.conflicts.length
        ? found.conflicts.map((conflict, number) =>
          card(conflict, number + 1, change("dismiss", { ids: [conflict.id] }, "Dismissed.")))
        : empty("No conflicts found", "One that is put in quite different words can be missed."),
    ];
  }

  const region = awaiting("Comparing your documents. The first time can take some minutes…", listing);
  return { title: "Conflicts", content: [heading, region] };
}

function card(conflict, number, onclick) {
  const sides = (pair) =>
    h("div.sides", quotation([pair.first], pair.first_marks), quotation([pair.second], pair.second_marks));
  return h("article.card",
    h("div.headline",
      h("h2", h("span.unseen", "Conflict "), `${number}.`),
      h("span.aside", `${percent(conflict.confidence)} confidence`),
      h("button.quiet", { onclick, "aria-label": `Dismiss conflict ${number}` }, "Dismiss")),
    sides(conflict),
    conflict.repeats.length > 0 &&
      h("details", h("summary", count(conflict.repeats.length, "repeat")), conflict.repeats.map(sides)));
}

// The Conflicts view: contradicting sentences side by side, with buttons to dismiss and restore them.

import { caveats } from "./activity.js";
import { call, request } from "./api.js";
import { cited, quotation } from "./citations.js";
import { announce, count, empty, h, notices, percent } from "./dom.js";
import { scope, within } from "./library.js";
import { awaiting } from "./region.js";
import { takeAway } from "./takeaway.js";

export function conflicts(parameters) {
  const ids = parameters.getAll("id");
  const heading = h("h1", "Conflicts");

  /** The button that was pressed goes away, so the focus moves to the one that takes its place. */
  const change = (route, body, done) => async ({ target }) => {
    const buttons = () => [...region.querySelectorAll(`article button.${route}`)];
    const place = buttons().indexOf(target);
    target.disabled = true;
    const failure = await request(`conflicts/${route}`, body).then(() => null, (error) => error);
    if (failure?.name === "AbortError") return region.load({ isQuiet: true });
    await region.load({ isQuiet: true });
    const isGone = failure?.status === 404;
    const outcome = isGone ? "That conflict is gone, since a document has changed." : failure?.message ?? done;
    if (failure) region.prepend(...notices([outcome]));
    announce(outcome);
    (buttons()[place] ?? buttons().at(-1) ?? heading).focus();
  };

  const cards = (list, noun, route, label, done) => list.map((conflict, at) =>
    card(conflict, noun, at + 1, h(`button.quiet.${route}`, {
      onclick: change(route, { ids: [conflict.id] }, done), "aria-label": `${label} ${noun.toLowerCase()} ${at + 1}`,
    }, label)));

  async function listing() {
    const { conflicts: found, hidden, notices: messages } = await call("conflicts", { within: within(ids) });
    const tally = count(found.length, "conflict");
    const restoreAll = change("restore", ids.length ? { ids: hidden.map(({ id }) => id) } : {}, "Restored.");
    announce(tally);
    return [
      scope(ids, "conflicts"),
      caveats(messages),
      found.length ? [
        h("div.headline", h("p.tally", `${tally}, surest first`), takeAway(() => [tally, found.map(conflictText)])),
        cards(found, "Conflict", "dismiss", "Dismiss", "Dismissed."),
      ] : empty("No conflicts found", "One that is put in quite different words can be missed."),
      hidden.length > 0 && h("details.excerpts.unprinted",
        h("summary", `Dismissed (${hidden.length})`),
        h("p", h("button.quiet", { onclick: restoreAll }, "Restore all")),
        cards(hidden, "Dismissed conflict", "restore", "Restore", "Restored.")),
    ];
  }

  const region = awaiting("Comparing your documents. The first time can take some minutes…", listing, { needsAll: true });
  return { title: "Conflicts", content: [heading, region] };
}

function card(conflict, noun, number, button) {
  const sides = (pair) =>
    h("div.sides", quotation([pair.first], pair.first_marks), quotation([pair.second], pair.second_marks));
  return h("article.card",
    h("div.headline",
      h("h2", h("span.unseen", `${noun} `), `${number}.`),
      h("span.aside", `${percent(conflict.confidence)} confidence`),
      button),
    sides(conflict),
    conflict.repeats.length > 0 &&
      h("details", h("summary", count(conflict.repeats.length, "repeat")), conflict.repeats.map(sides)));
}

const conflictText = ({ first, second }, at) => ["", `${at + 1}. ${cited(first)}`, `against ${cited(second)}`];

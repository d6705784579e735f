// The part of a view that comes from the server, and is kept in step with the index.

import { activity, poll } from "./activity.js";
import { announce, empty, fill, h } from "./dom.js";
import { loadLibrary } from "./library.js";

const FOCUSABLE = "a, button, input, select, textarea, summary";

const titleOf = (summary) => summary.textContent.replace(/\d+/g, "");

export function stillIndexing(...more) {
  announce("Still indexing.");
  return empty("Still indexing", "The result will appear here when your documents have been read. ", more);
}

/**
 * Build a region that shows `message` until `work` returns its content. `work` is given a function
 * with which to show content sooner.
 *
 * `needsAll`: wait until indexing ends. `isCostly`: when the index changes, say so and don't start again.
 */
export function awaiting(message, work, { needsAll = false, isCostly = false } = {}) {
  const region = h("div.region");
  let turn = 0;
  let state; // "loading", "waiting", "shown", "outdated" or "aborted"
  let seen;

  async function content(show, isImpatient) {
    await poll();
    seen = { ...activity };
    try {
      await loadLibrary();
      if (!region.isConnected) return ["aborted"];
      if (!needsAll || !seen.indexing || isImpatient) return ["shown", await work(show)];
      const onclick = () => region.load({ isImpatient: true });
      return ["waiting", stillIndexing(h("button.quiet", { onclick }, "Use what is indexed so far"))];
    } catch (error) {
      if (error.name === "AbortError") return ["aborted"];
      if (seen.indexing && error.status === 503) return ["waiting", stillIndexing()];
      const again = h("button.quiet", { onclick: () => region.load() }, "Try again");
      return ["waiting", h("section.failure", { role: "alert" }, h("p", error.message), again)];
    }
  }

  /** Replace the content, and keep what was unfolded, focused or being typed. */
  function show(...children) {
    if (region.childNodes.length === 1 && region.firstChild === children[0]) return;
    const all = (selector) => [...region.querySelectorAll(selector)];
    const place = all(FOCUSABLE).indexOf(document.activeElement);
    const [unfolded, typing] = [all("details[open] > summary").map(titleOf), all("textarea")[0]?.value];
    fill(region, children);
    for (const title of all("summary")) title.parentElement.open ||= unfolded.includes(titleOf(title));
    if (typing) all("textarea")[0]?.setRangeText(typing, 0, 0, "end");
    all(FOCUSABLE)[place]?.focus({ preventScroll: true });
  }

  region.load = async ({ isQuiet = false, isImpatient = false } = {}) => {
    const mine = ++turn;
    [state, region.ariaBusy] = ["loading", "true"];
    if (!isQuiet) fill(region, h("p.waiting", message));
    const [outcome, result] = await content((early) => mine === turn && show(early), isImpatient);
    if (mine !== turn) return;
    if (outcome !== "aborted") show(result);
    [state, region.ariaBusy] = [outcome, "false"];
    region.dispatchEvent(new Event("loaded"));
    if (Object.keys(activity.tasks).length) poll();
  };

  region.catchUp = () => {
    if (state === "aborted") return region.load({ isQuiet: true });
    if (state === "loading" || state === "outdated") return;
    if (seen.updates === activity.updates && (!seen.indexing || activity.indexing)) return;
    if (!isCostly || state === "waiting") return region.load({ isQuiet: true });
    state = "outdated";
    region.prepend(h("p.notice", { role: "alert" }, "The index has been updated, so this may be out of date. ",
      h("button.quiet", { onclick: () => region.load() }, "Refresh")));
  };

  region.load();
  return region;
}

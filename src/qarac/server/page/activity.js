// Follows the server's long work, and shows its progress above every view.

import { call, LASTING } from "./api.js";
import { capitalised, fill, h, notices, percent } from "./dom.js";

const LABELS = {
  downloading: "Downloading the models (first run only)",
  encoding: "Preparing search by meaning",
  summarizing: "Summarising",
};

/** The server's last report. */
export const activity = { tasks: {}, updates: null, indexing: false, problem: null };

let lastReport;

export async function poll() {
  const report = await call("activity", null, LASTING).catch(() => null);
  if (!report || JSON.stringify(report) === lastReport) return;
  lastReport = JSON.stringify(report);
  Object.assign(activity, report, { indexing: Boolean(report.indexing) || "indexing" in report.tasks });
  const tasks = Object.entries(report.tasks).filter(([task]) => task !== "reviewing"); // Its grid shows that.
  fill(document.getElementById("activity"),
    tasks.map(([task, value]) =>
      h("label", `${LABELS[task] ?? capitalised(task)} ${percent(value)}`, h("progress", { value }))),
    activity.indexing && !tasks.length && h("label", "Indexing", h("progress")),
    report.problem && notices([`The index can't be brought up to date: ${report.problem}`]));
}

/** Render a result's notices, without the advice to run the indexing that is running. */
export function caveats(messages) {
  if (!activity.indexing) return notices(messages);
  const others = messages.filter((message) => !/^Still indexing|`qarac index/.test(message));
  return notices(["Still indexing. This will be brought up to date when it ends.", ...others]);
}

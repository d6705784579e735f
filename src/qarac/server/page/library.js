// The list of files, and the names by which the page tells them apart.

import { activity } from "./activity.js";
import { call, LASTING } from "./api.js";
import { count, h, link } from "./dom.js";

const NAMED = 3;

export const MAX_CHOSEN = 1000;
export const library = { documents: [], uploads: false, folder: null };

let [byId, byPath] = [new Map(), new Map()];
let version;

/** Fetch the list, unless the one in hand is of the index as it is now. */
export async function loadLibrary({ force = false } = {}) {
  const now = activity.indexing ? null : activity.updates;
  if (!force && now !== null && now === version) return;
  Object.assign(library, await call("documents", null, LASTING));
  byId = new Map(library.documents.map((file) => [file.id, file]));
  byPath = new Map(library.documents.map((file) => [file.path, file]));
  version = now;
}

export const fileWith = (id) => byId.get(id);
export const fileName = (path) => byPath.get(path)?.name ?? path.split(/[\\/]/).at(-1);
export const isReadable = (file) => file.state !== "skipped";
export const readable = () => library.documents.filter(isReadable);

/** Return the `within` of a request: the chosen ids, or null for every document. */
export const within = (ids) => (ids.length ? ids : null);

/** Say which documents a view is limited to, with a link to the same view of them all. */
export function scope(ids, view, parameters) {
  if (!ids.length) return null;
  const names = ids.slice(0, NAMED).map((id) => fileWith(id)?.name ?? "a file that is gone").join(", ");
  return h("p.scope", "Only in ", h("bdi", names), ids.length > NAMED && ` and ${count(ids.length - NAMED, "other")}`,
    ". ", h("a.control", { href: link(view, parameters) }, "Use all documents"));
}

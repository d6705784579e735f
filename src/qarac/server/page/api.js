// Calls the REST routes, with the token if the server needs one.

let visit = new AbortController();

export const setToken = (token) => localStorage.setItem("token", token);

/** Abort the requests of the view that is being left, so that the server stops working on them. */
export function leave() {
  visit.abort();
  visit = new AbortController();
}

/** Send a request. A failure is an error with the reply's `status`. `options` are those of `fetch`. */
export async function request(route, body, options = {}) {
  const token = localStorage.getItem("token");
  const response = await fetch(`api/${route}`, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers: {
      ...(body && { "Content-Type": "application/json" }),
      ...(token && { Authorization: `Bearer ${token}` }),
    },
    signal: visit.signal,
    ...options,
  }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server doesn't answer. Is qarac still running?");
  });
  if (response.ok) return response;
  if (response.status === 401) dispatchEvent(new Event("unauthorised"));
  const { detail } = await response.json().catch(() => ({ detail: response.statusText }));
  const isSchemaError = response.status === 422 && /^[\w.]+: /.test(detail);
  const message = isSchemaError ? "Something in this request is missing or too long. Change it and try again." : detail;
  throw Object.assign(new Error(message), { status: response.status });
}

export const call = async (route, body, options) => (await request(route, body, options)).json();

/** The options of a request that goes on when the view changes. */
export const LASTING = { signal: null };

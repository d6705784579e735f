// Calls the REST routes, with the token if the server needs one.

const MAX_CACHED_REPLIES = 30;
const replies = new Map();

export const setToken = (token) => localStorage.setItem("token", token);

export async function request(route, body) {
  const token = localStorage.getItem("token");
  const response = await fetch(`api/${route}`, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers: {
      "Content-Type": "application/json",
      ...(token && { Authorization: `Bearer ${token}` }),
    },
  }).catch(() => {
    throw new Error("The server doesn't answer. Is qarac serve still running?");
  });
  if (response.ok) return response;
  if (response.status === 401) dispatchEvent(new Event("unauthorised"));
  const failure = await response.json().catch(() => ({ detail: response.statusText }));
  throw new Error(failure.detail);
}

export const call = async (route, body) => (await request(route, body)).json();

/** Like `call`, but caches the reply until `forget` is called, so that going back is instant. */
export async function recall(route, body) {
  const key = JSON.stringify([route, body]);
  const reply = replies.get(key) ?? (await call(route, body));
  replies.set(key, reply);
  if (replies.size > MAX_CACHED_REPLIES) replies.delete(replies.keys().next().value);
  return reply;
}

export const forget = () => replies.clear();

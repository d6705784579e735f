// Builds elements. Strings only ever become text nodes, so nothing from a document can become markup.

/** Build an element: `h("a.big", {href}, ...children)`. Children may be nested lists, or false to omit them. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

/** Highlight spans of a text. They count code points, as the server does, and not UTF-16 units. */
export function wrapped(text, spans, tag = "mark") {
  const points = [...text];
  const parts = [];
  let done = 0;
  for (const [start, end] of spans) {
    const [from, to] = [Math.max(start, done), Math.min(end, points.length)];
    if (from >= to) continue;
    const [gap, part] = [points.slice(done, from).join(""), points.slice(from, to).join("")];
    if (parts.length && /^[\s-]*$/.test(gap)) parts.at(-1).append(gap, part);
    else parts.push(gap, h(tag, part));
    done = to;
  }
  return [...parts, points.slice(done).join("")];
}

/** Return the URL of a view in this page. A list becomes a repeated parameter. */
export function link(view, parameters = {}) {
  const pairs = Object.entries(parameters).flatMap(([name, value]) =>
    [value ?? []].flat().map((item) => [name, item]));
  return `#/${view}${pairs.length ? `?${new URLSearchParams(pairs)}` : ""}`;
}

export function go(address) {
  if (location.hash === address) dispatchEvent(new Event("hashchange"));
  else location.hash = address;
}

/** Change the address of the present view, without adding to the history. */
export const readdress = (address) => history.replaceState(history.state, "", address);

export function announce(message) {
  document.getElementById("announcer").textContent = message;
}

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;
export const notices = (messages) => [...new Set(messages)].map((message) => h("p.notice", message));
export const empty = (title, ...advice) => h("section.empty", h("h2", title), h("p", advice));
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Build a control under its visible label. */
export const field = (label, control, classes = "") => h(`label.field${classes}`, h("span", label), control);

/** Build a list to choose from, out of pairs of a value and its label. */
export function select(options, chosen, properties = {}) {
  return h("select", properties, options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));
}

/** Wrap a table so that it scrolls by itself, also from the keyboard. */
export function scrolling(label, classes, ...parts) {
  return h(`div.cells${classes}`, { tabindex: 0, role: "group", "aria-label": label }, h("table", parts));
}

/** Return a control's trimmed text. If there is none, show `advice` at the control. */
export function typed(control, advice) {
  const text = control.value.trim();
  if (text) return text;
  control.setCustomValidity(advice);
  control.reportValidity();
  control.addEventListener("input", () => control.setCustomValidity(""), { once: true });
  return null;
}

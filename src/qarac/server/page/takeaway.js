// The buttons that copy and print a result.

import { announce, h } from "./dom.js";

const CONFIRMATION_MS = 2000;

/** Build the buttons. `lines` returns the text to copy, as nested lists in which false is left out. */
export function takeAway(lines, ...others) {
  const onclick = async () => {
    const text = lines().flat(Infinity).filter((line) => typeof line === "string").join("\n");
    const isCopied = await copy(text);
    announce(isCopied ? "Copied, with citations." : "The browser doesn't allow copying.");
    button.textContent = isCopied ? "Copied" : "Can't copy";
    setTimeout(() => (button.textContent = "Copy"), CONFIRMATION_MS);
  };
  const button = h("button.quiet", { onclick }, "Copy");
  return h("div.actions", others, button, h("button.quiet", { onclick: () => print() }, "Print"));
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page that is served to other machines over plain HTTP has no `navigator.clipboard`.
    const oncopy = (event) => {
      event.preventDefault();
      event.clipboardData.setData("text/plain", text);
    };
    addEventListener("copy", oncopy);
    const isCopied = document.execCommand("copy");
    removeEventListener("copy", oncopy);
    return isCopied;
  }
}

export function save(blob, name) {
  const anchor = h("a", { href: URL.createObjectURL(blob), download: name });
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

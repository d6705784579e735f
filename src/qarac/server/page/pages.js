// Shows a page of a PDF as an image, with the quote marked.

import { request } from "./api.js";
import { h } from "./dom.js";

const HIGHLIGHTER = [255, 232, 130]; // The colour with which the server marks a page.

/** The buttons are never `disabled`, which would drop the focus at the first and last pages. */
export function pageControls(number, last, turn) {
  const button = (name, label, to) => {
    const exists = to >= 1 && to <= last;
    return h("button.quiet", { name, "aria-disabled": !exists && "true", onclick: () => exists && turn(to) }, label);
  };
  return [button("previous", "Previous", number - 1), h("span.aside", `${number} of ${last}`), button("next", "Next", number + 1)];
}

export async function picture(route, { number, quotePage, mark, excerpt, isNewPlace, turn }) {
  const [start, end] = mark ?? [0, 0];
  const quote = end > start && [...excerpt.text].slice(start - excerpt.start, end - excerpt.start).join("");
  const isMarked = quote && number === quotePage;
  const png = await (await request(`${route}/pages/${number}${isMarked ? `?start=${start}&end=${end}` : ""}`)).blob();
  const image = h("img.page", {
    src: URL.createObjectURL(png),
    alt: `Page ${number}${isMarked ? ", with the quote marked" : ""}`,
    onload: () => {
      URL.revokeObjectURL(image.src);
      const { top, height } = image.getBoundingClientRect();
      if (isMarked && isNewPlace && image.isConnected) scrollBy(0, top + height * depthOfMark(image) - innerHeight / 2);
    },
  });
  return h("figure",
    quote && h("blockquote", { dir: "auto" }, quote),
    quote && !isMarked && h("button.quiet", { onclick: () => turn(quotePage) }, `Go to the quote on page ${quotePage}`),
    image);
}

/** Return how far down a page image the highlight starts, from 0 to 1. */
function depthOfMark(image) {
  const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext("2d");
  canvas.drawImage(image, 0, 0);
  const { data } = canvas.getImageData(0, 0, image.naturalWidth, image.naturalHeight);
  for (let at = 0; at < data.length; at += 4) {
    if (HIGHLIGHTER.every((level, channel) => data[at + channel] === level)) return at / data.length;
  }
  return 0;
}

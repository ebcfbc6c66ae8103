// Elements are only ever built here, so text from a file or a user stays text.

export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];

const SVG_TAGS = new Set(["svg", "g", "path", "rect", "circle", "image", "text", "clipPath"]);
const BLOB_LIFE_MS = 60_000; // a browser may still be asking where to save it

export function element(tag, attributes = {}, ...children) {
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  setAttributes(node, attributes);
  node.append(...children);
  return node;
}

export function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
}

/** Leaves them be if they are those already, since a node that is moved loses the focus. `ignored` selects others. */
export function setChildren(parent, children, ignored = null) {
  const present = [...parent.children].filter((child) => !(ignored && child.matches(ignored)));
  for (const child of present) if (!children.includes(child)) child.remove();
  const staying = present.filter((child) => children.includes(child));
  if (staying.some((child, index) => child !== children.filter((each) => staying.includes(each))[index])) return parent.replaceChildren(...children);
  children.reduceRight((next, child) => (child.parentNode === parent ? child : parent.insertBefore(child, next)), null);
}

/** The second click of a double one does nothing. */
export function button(content, onClick, attributes = {}) {
  const node = element("button", { type: "button", ...attributes }, content);
  node.addEventListener("click", ({ detail }) => detail < 2 && onClick());
  return node;
}

export const option = (value, text = value) => element("option", { value }, text);

export const notesList = (notes) => element("ul", { class: "notes" }, ...notes.map((note) => element("li", {}, note)));

export const counted = (number, thing) => `${number.toLocaleString("en")} ${thing}${number === 1 ? "" : "s"}`;

/** An SVG of shapes that have y up, within their bounds. */
export function drawing([left, bottom, right, top], shapes, attributes = { "aria-hidden": "true" }) {
  const viewBox = `${left} ${-top} ${right - left} ${top - bottom}`;
  return element("svg", { viewBox, ...attributes }, element("g", { transform: "scale(1 -1)" }, ...shapes));
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), BLOB_LIFE_MS);
}

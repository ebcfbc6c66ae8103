// What is wrong with a puzzle, and the figures behind that, as the design and Check both show them.

import { button, element } from "./dom.js";

export function figuresTable(figures) {
  return element("dl", { class: "figures" }, ...figures.map(({ name, value, about, isBad }) =>
    element("div", {}, element("dt", {}, name), element("dd", { class: isBad ? "bad" : "" }, value), element("dd", {}, about))));
}

/** `mend` is given the remedy that is picked. */
export function problemsList(problems, mend) {
  return element("ul", { class: "problems" }, ...problems.map(({ text, buttons }) =>
    element("li", {}, element("p", {}, text), ...buttons.map((each) => button(each.label, () => mend(each))))));
}

/** It keeps its size on the screen, as the drawing sets `--pixel`. */
export const ring = ([cx, cy]) => element("circle", { cx, cy, r: 4, class: "ring" });

// Every sheet and plate that the zip will hold.

import { $, button, drawing, element, notesList } from "../dom.js";
import { reporting } from "../messages.js";
import { fetchFile } from "../requests.js";
import { problemsList } from "../verdict.js";

const caption = (name, ...facts) => element("figcaption", {}, element("b", {}, name), " ", ...facts);

function figure({ name, facts, box, layers, picture }) {
  const [, , width, height] = box;
  const shapes = [
    element("rect", { width, height }),
    ...(picture ? [element("image", { href: picture, width, height, y: -height, transform: "scale(1 -1)", preserveAspectRatio: "none" })] : []),
    ...layers.map(({ color, d }) => element("path", { stroke: color, d })),
  ];
  return element("figure", {}, drawing(box, shapes, { role: "img", "aria-label": name }), caption(name, facts));
}

const pictured = (name, picture, ...facts) => element("figure", {}, element("img", { src: picture, alt: name }), caption(name, ...facts));

function printedMatter({ name, picture, facts }) {
  const get = button("Get the PDF", () => reporting(() => fetchFile(`packaging/${name}.pdf`)), { "aria-label": `Get ${name}.pdf` });
  return pictured(name, picture, facts, " ", get);
}

export function showSheets({ verdict, efforts, machines = [], others = [] }, mend) {
  $("#loads").replaceChildren(
    problemsList(verdict.problems, mend),
    ...machines.map((machine, index) => element("section", {},
      element("h2", {}, `${efforts[index].name}: ${efforts[index].time} `, element("small", {}, efforts[index].stock)),
      ...machine.sheets.map(figure),
      ...machine.others.map(({ name, picture, facts }) => pictured(name, picture, facts)))),
    ...(others.length ? [element("section", {}, element("h2", {}, "Packaging"), ...others.map(printedMatter))] : []),
    notesList(verdict.notes));
  $("#loads").classList.remove("stale");
}

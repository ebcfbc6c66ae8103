// Checking a cut file from any generator.

import { $, counted, element, notesList } from "../dom.js";
import { onFiles } from "../drops.js";
import { Form } from "../form.js";
import { measures } from "../measures.js";
import { ask, watching, withFiles } from "../requests.js";
import { openView } from "../tabs.js";
import { offerMachines } from "./machine-list.js";

const MOST_LISTED = 200;
const machine = $("#check").elements.profile;
let form = null;
let file = null;

export function showCheckFields(fields) {
  const profile = { read: () => machine.value, write: (name) => { machine.value = name; } };
  form = new Form({ form: $("#check"), more: $("#check-more"), fields, submit: check, extras: { profile } });
  for (const group of $("#check-more").children) group.open = true;
}

async function check(values) {
  if (file) {
    $("#check-result").replaceChildren();
    show(await watching("check", ask("check", withFiles([file], { form: { values } }))));
  }
  form.show(values);
}

function show(report) {
  const { faults, pieces, size_mm: [width, height] } = report;
  const verdict = `${faults.length ? counted(faults.length, "fault") : "No faults"} in ${counted(pieces, "piece")}, ${width} × ${height} mm`;
  const rows = faults.slice(0, MOST_LISTED).map(({ kind, message, x_mm: x, y_mm: y }) =>
    element("tr", {}, element("th", {}, kind), element("td", {}, `x ${x}, y ${y}`), element("td", {}, message)));
  const notes = [...report.notices, ...(faults.length > MOST_LISTED ? [`The first ${MOST_LISTED} are listed.`] : [])];
  $("#check-result").replaceChildren(element("div", { class: "card" },
    element("h2", { class: faults.length ? "bad" : "" }, verdict),
    element("dl", { class: "measures" }, ...measures(report, report.gap_mm, [["Judged at a play of", `${report.gap_mm} mm`]])),
    notesList(notes),
    element("img", { src: `data:image/png;base64,${report.picture}`, alt: "The cuts, with each fault circled" }),
    element("table", {}, ...rows)));
}

offerMachines(machine, "Its own machine, or any laser");
onFiles("check-file", (given) => {
  file = given;
  $("#check-name").textContent = file.name;
  openView("check");
  form.send();
});

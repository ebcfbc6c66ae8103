// Checking a cut file from any generator.

import { $, counted, drawing, element, notesList } from "../dom.js";
import { onFiles } from "../drops.js";
import { Form } from "../form.js";
import { ask, watching, withFiles } from "../requests.js";
import { openView } from "../tabs.js";
import { figuresTable, ring } from "../verdict.js";
import { offerMachines } from "./machine-list.js";
import { zipButton } from "./pictured-result.js";

const MOST_LISTED = 200, MOST_NUMBERED = 40;
const MARGIN = 0.05; // of the longer side
const scope = $("#check-view aside");
const machine = scope.querySelector("[name=profile]");
let form = null;
let file = null;

export function showCheckFields(fields) {
  const profile = { row: machine.closest(".field"), read: () => machine.value, write: (name) => { machine.value = name; } };
  form = new Form({ scopes: [scope], fields, submit: check, extras: { profile } });
  form.layOut(scope, ["profile"], fields.map(({ name }) => name));
}

async function check(_, values) {
  if (file) {
    $("#check-result").replaceChildren();
    show(await watching("check", ask("check", withFiles([file], { form: { values } }))));
  }
  form.show(values);
}

/** The rings and their numbers keep their size on any screen. */
function marked({ cuts, box: [left, bottom, right, top], faults }) {
  const margin = MARGIN * Math.max(right - left, top - bottom);
  const numbers = faults.slice(0, MOST_NUMBERED).map(({ x_mm: x, y_mm: y }, index) =>
    element("text", { x, y: -y, dx: "1em", dy: "-.6em", transform: "scale(1 -1)" }, index + 1));
  const shapes = [element("path", { d: cuts }), ...faults.map(({ x_mm: x, y_mm: y }) => ring([x, y])), ...numbers];
  const svg = drawing([left - margin, bottom - margin, right + margin, top + margin], shapes,
    { class: "checked", role: "img", "aria-label": "The cuts, with each fault circled" });
  new ResizeObserver(() => svg.style.setProperty("--pixel", `${1 / (svg.getScreenCTM()?.a || 1)}px`)).observe(svg);
  return svg;
}

function show(report) {
  const { faults, pieces, sizeInWords } = report;
  const verdict = `${faults.length ? counted(faults.length, "fault") : "No faults"} in ${counted(pieces, "piece")}, ${sizeInWords}`;
  const rows = faults.slice(0, MOST_LISTED).map(({ message, x_mm: x, y_mm: y }, index) =>
    element("tr", {}, element("th", {}, index + 1), element("td", {}, `x ${x}, y ${y}`), element("td", {}, message)));
  const notes = [...report.notices, ...(faults.length > MOST_LISTED ? [`The first ${MOST_LISTED} are listed. The report has them all.`] : [])];
  $("#check-result").replaceChildren(element("div", { class: "card" },
    element("h2", { class: faults.length ? "bad" : "" }, verdict),
    notesList(notes),
    marked(report),
    zipButton("Download the report", report.archive, `${file.name.replace(/\.\w+$/, "")}-check.zip`),
    element("details", {}, element("summary", {}, "The figures"), figuresTable(report.figures)),
    element("table", {}, ...rows)));
}

offerMachines(machine, "Its own machine, or any laser");
onFiles("check-file", (given) => {
  file = given;
  $("#check-name").textContent = file.name;
  openView("check");
  form.send();
});

// The page's one request: the design and how it is made. The form holds what was asked for, never what came out.

import { $, $$, button, element, option } from "../dom.js";
import { Form } from "../form.js";
import { reporting } from "../messages.js";
import { ask, withFiles } from "../requests.js";
import { change, onState, state, upload } from "../state.js";
import { onView, view } from "../tabs.js";
import { loadMachines, machineOptions, shelf } from "./machine-list.js";

const FRESH_STARTS = ["start", "open", "undo", "redo"];
const [designing, making] = [$("#design-view aside"), $("#files-view aside")];
const [cutter, printer] = $$("#machine-choice select");
let names = null; // of each view's rows

export let form = null;

const profiles = {
  row: $("#machine-choice"),
  read: () => [cutter.value, printer.value].filter(Boolean),
  write(chosen) {
    for (const [select, cuts] of [[cutter, true], [printer, false]]) {
      const machines = [...shelf.machines, ...state?.carriedMachines ?? []].filter((machine) => machine.cuts === cuts);
      const options = [option("", "none"), ...machineOptions(machines)];
      // Building them again would close a list that is open.
      if (select.textContent !== options.map((each) => each.textContent).join("")) select.replaceChildren(...options);
      select.value = machines.find(({ name }) => [...chosen].includes(name))?.name ?? "";
    }
  },
};

export const chosenMachines = profiles.read;

export function showRequestFields({ design, fabrication }) {
  const panels = Object.fromEntries($$("[data-panel]").map((row) => [row.dataset.panel, { row, group: row.dataset.group }]));
  const nameOf = ({ name }) => name;
  const groups = [...new Set(design.map(({ group }) => group))];
  const rank = (group) => (groups.includes(group) ? groups.indexOf(group) : groups.length);
  const rows = [...Object.entries(panels).map(([name, { group }]) => ({ name, group })), ...design];
  names = {
    design: rows.sort((one, other) => rank(one.group) - rank(other.group)).map(nameOf),
    making: fabrication.map(nameOf),
    leading: ["profiles", ...fabrication.filter(({ leading }) => leading).sort(ticksLast).map(nameOf)],
  };
  const submit = (values) => Object.keys(values).length && change("options", { values });
  form = new Form({ scopes: [designing, making], fields: [...design, ...fabrication], submit, onFile, extras: { ...panels, profiles } });
}

const ticksLast = (one, other) => (one.control === "tick") - (other.control === "tick");

/** In place of the chosen one of its kind. What was typed over the keys that it now has of its own is cleared. */
export function useMachine(name, ownKeys = []) {
  const { cuts } = shelf.machines.find((machine) => machine.name === name);
  const cleared = ownKeys.filter((key) => names.making.includes(key)).map((key) => [key, ""]);
  return form.enter({ profiles: [name, (cuts ? printer : cutter).value], ...Object.fromEntries(cleared) });
}

async function onFile(field, file) {
  if (field !== "icc") return upload(field, file);
  const { name } = await ask("press-file", withFiles([file]));
  await loadMachines();
  return form.enter({ [field]: name });
}

/** A row that both views show goes to the one that is open. */
function layOut() {
  const shared = state.controls.filter((name) => !names.design.includes(name));
  const without = (some) => some.filter((name) => !shared.includes(name));
  form.layOut(designing, view === "files" ? without(state.controls) : state.controls, names.design);
  form.layOut(making, ...[names.leading, names.making].map((some) => (view === "files" ? some : without(some))));
}

function showAside(aside) {
  $("#set-aside").hidden = !aside.length;
  $("#set-aside ul").replaceChildren(...aside.map(({ option: name, entry, label, reason }) => element("li", {},
    element("p", {}, element("b", {}, label), " ", reason),
    button("Forget it", () => reporting(() => change("forget", { option: name, entry })), { class: "quiet" }))));
}

onState(({ values, unused, files, seed, title, needs, aside, isByHand }, { cause }) => {
  if (!cause) return;
  if (FRESH_STARTS.includes(cause)) form.release();
  layOut();
  form.show(values, [...files, ...shelf.presses]);
  form.hide([...unused, ...(unused.includes("spare") ? ["places"] : [])]);
  $("[name=seed]").placeholder = seed;
  $("#card-title").textContent = title || "Your puzzle";
  $("#by-hand").hidden = !isByHand;
  $("#design-view").classList.toggle("wanting", Boolean(needs));
  $("#wanted").hidden = !needs;
  for (const each of $$("[data-needs]")) each.hidden = each.dataset.needs !== needs;
  $("#show-solids").hidden = !printer.value;
  showAside(aside);
});
onView(() => state && layOut());
$("#to-board").addEventListener("click", () => $("#board").focus());

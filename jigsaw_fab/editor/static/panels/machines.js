// The dialog in which a maker loads, edits and calibrates machines of their own.

import { $, option } from "../dom.js";
import { onFiles } from "../drops.js";
import { notify, reporting } from "../messages.js";
import { clearReasons, showReason } from "../reasons.js";
import { ask, fetchFile, withFiles } from "../requests.js";
import { refresh } from "../state.js";
import { loadMachines, machineOptions, shelf } from "./machine-list.js";
import { chosenMachines, useMachine } from "./request.js";

const KEYS = ["bed", "thickness", "kerf", "gap", "speed"];
const [dialog, form] = [$("#machines"), $("#machines form")];
const fields = form.elements;
let opened = {}; // the keys as they were shown
let wasTested = false;
let removed = null;

const isOwn = () => shelf.own.includes(fields.base.value);

function attempt(work) {
  clearReasons([form]);
  return reporting(work, (error) => {
    const named = error.field ?? KEYS.find((key) => error.message.includes(`: ${key} `));
    showReason([form], named === "gap" && fields.best_gap.value ? "best_gap" : named, error.message);
  });
}

async function open(name) {
  const spoilt = shelf.own.filter((own) => !shelf.machines.some((machine) => machine.name === own));
  fields.base.replaceChildren(...machineOptions(shelf.machines), ...spoilt.map((own) => option(own, `${own} (needs mending)`)));
  fields.base.value = name;
  if (!fields.base.value) fields.base.value = "laser";
  const { text, values, cuts, calibrates, drawnFor } = await ask(`machines/${encodeURIComponent(fields.base.value)}`);
  [opened, wasTested] = [values, drawnFor !== null];
  fields.drawn_for.value = drawnFor ?? values.kerf ?? "";
  fields.name.value = isOwn() ? fields.base.value : `my-${fields.base.value}`;
  fields.text.value = text;
  fields.opening.value = fields.best_gap.value = "";
  for (const key of KEYS) {
    fields[key].value = values[key] ?? "";
    fields[key].closest(".field").hidden = !(key in values);
  }
  $("#calibration").hidden = !calibrates;
  for (const field of [fields.opening, fields.drawn_for]) field.closest(".field").hidden = !cuts;
  $("#remove-machine").hidden = !isOwn();
}

async function use({ name, changed = KEYS }) {
  await loadMachines();
  await refresh(); // it may be the machine that is in use
  dialog.close();
  await useMachine(name, changed);
  const { values } = await ask(`machines/${encodeURIComponent(name)}`);
  const measured = ["kerf", "gap"].filter((key) => key in values).map((key) => `, ${key} ${values[key]} mm`);
  notify(`Saved ${name}${measured.join("")}.`);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const changed = Object.keys(opened).filter((key) => fields[key].value !== opened[key]);
  attempt(async () => use(await ask("machines", {
    name: fields.name.value,
    replaces: isOwn() ? fields.base.value : "",
    text: fields.text.value,
    values: Object.fromEntries(changed.map((key) => [key, fields[key].value])),
    opening: fields.opening.value,
    best_gap: fields.best_gap.value,
    drawn_for: fields.drawn_for.value,
    was_tested: wasTested,
  })));
});

function show() {
  if (!dialog.open) dialog.showModal();
  $("#removed-machine").hidden = true;
  return attempt(() => open(chosenMachines()[0]));
}

onFiles("profile-file", async (file) => {
  await show();
  attempt(async () => use(await ask("profile-file", withFiles([file]))));
});
fields.base.addEventListener("change", () => attempt(() => open(fields.base.value)));
$("#show-machines").addEventListener("click", show);
$("#close-machines").addEventListener("click", () => dialog.close());
$("#test-pieces").addEventListener("click", () => attempt(async () => {
  await fetchFile(`machines/${encodeURIComponent(fields.base.value)}/test-pieces.zip`);
  [fields.drawn_for.value, wasTested] = [opened.kerf ?? "", true];
}));

function shelve(action, name) {
  return attempt(async () => {
    await ask(`machines/${encodeURIComponent(name)}/${action}`, {});
    removed = action === "remove" ? name : null;
    await loadMachines();
    await refresh();
    await open(removed ? chosenMachines()[0] : name);
    $("#removed-machine span").textContent = `${name} is removed.`;
    $("#removed-machine").hidden = !removed;
  });
}

$("#remove-machine").addEventListener("click", () => shelve("remove", fields.base.value));
$("#removed-machine button").addEventListener("click", () => shelve("restore", removed));

// The commands on the whole puzzle: open, save, print, copy, undo and redo.

import { $, option } from "../dom.js";
import { onFiles } from "../drops.js";
import { notify, reporting } from "../messages.js";
import { fetchFile, insisting, send, watching } from "../requests.js";
import { change, onState, settled, upload } from "../state.js";
import { openView, view } from "../tabs.js";

const LETTER_COUNTRIES = /-(US|CA|MX|PH|CL|CO)$/;
const printing = $("#printing form").elements;

const command = (id, work) => $(`#${id}`).addEventListener("click", () => reporting(() => settled().then(work)));

command("save", async () => notify(`Saved ${await fetchFile("puzzle.jigsaw")}.`));
command("copy", async () => {
  const response = await send("design.svg").catch(insisting);
  await navigator.clipboard.writeText(await response.text());
  notify("Copied the design as SVG, at true size and without kerf.");
});
command("get-pdf", async () => {
  const name = await watching("print", fetchFile("print", { paper: printing.paper.value, cuts: printing.cuts.checked }));
  notify(`Saved ${name}. Print it at 100%, and measure its scale bars.`);
});
for (const name of ["undo", "redo"]) $(`#${name}`).addEventListener("click", () => reporting(() => change(name)));
$("#close-printing").addEventListener("click", () => $("#printing").close());
$("#print").addEventListener("click", () => $("#printing").showModal());

onFiles("puzzle-file", (file) => {
  openView("design");
  reporting(() => upload("open", file));
});

export function showPapers(papers) {
  printing.paper.append(...papers.map((name) => option(name, name[0].toUpperCase() + name.slice(1))));
  printing.paper.value = localStorage.paper ?? (LETTER_COUNTRIES.test(navigator.language) ? "letter" : "a4");
  printing.paper.addEventListener("change", () => { localStorage.paper = printing.paper.value; });
}

onState(({ canUndo, canRedo }) => {
  $("#undo").disabled = !canUndo;
  $("#redo").disabled = !canRedo;
});

addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || $("dialog[open]")) return;
  const isTyping = event.target.matches("input:not([type]), textarea");
  const steps = isTyping || !["design", "files"].includes(view) ? {} : { z: event.shiftKey ? "redo" : "undo", y: "redo" };
  const id = { ...steps, s: "save", p: "print" }[event.key.toLowerCase()];
  if (!id) return;
  event.preventDefault();
  $(`#${id}`).click();
});

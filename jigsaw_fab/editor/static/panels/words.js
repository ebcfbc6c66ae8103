// Names that are cut out, captions, and words and logos that are engraved. Each can be typed afresh where it is listed.

import { adding } from "../board/selection.js";
import { $, button, element, setChildren } from "../dom.js";
import { onFiles } from "../drops.js";
import { reporting } from "../messages.js";
import { change, onState, upload } from "../state.js";

const isOnBack = () => $("#engrave-back").checked;
let rows = new Map(); // by id

const listOf = ({ side, isPrinted }) => (side === "through" ? "names" : isPrinted ? "captions" : "words");

/** Words that are refused give way to those that the puzzle has, so the list is always true. */
function rowFor({ id, side, text, isPrinted }) {
  const arrange = (message) => reporting(() => change("arrange", { id, ...message }), `#${listOf({ side, isPrinted })}-error`);
  const label = isPrinted ? "Caption" : { through: "Name", front: "Engraved on the front", back: "Engraved on the back" }[side];
  const field = text === null ? element("span") : element(side === "through" ? "input" : "textarea", { "aria-label": label, title: label });
  field.addEventListener("input", () => { field.dataset.isTyped = "yes"; });
  field.addEventListener("change", () => {
    delete field.dataset.isTyped;
    arrange(field.value.trim() ? { action: "retype", text: field.value } : { action: "remove" });
  });
  return element("li", { class: "row" }, field, button("Remove", () => arrange({ action: "remove" }), { class: "quiet" }));
}

onState(({ placed }, { cause, moreToCome }) => {
  if (["start", "open"].includes(cause)) for (const form of [$("#word"), $("#caption"), $("#engraving")]) form.reset();
  const listed = placed.filter(({ side, text }) => side !== "through" || text !== null);
  rows = new Map(listed.map((each) => [each.id, rows.get(each.id) ?? rowFor(each)]));
  for (const { id, name, text } of listed) {
    const field = rows.get(id).firstChild;
    if (text === null) field.textContent = name;
    else if (!moreToCome && (field !== document.activeElement || !field.dataset.isTyped)) field.value = text;
  }
  for (const list of ["names", "captions", "words"]) {
    setChildren($(`#${list}`), listed.filter((each) => listOf(each) === list).map(({ id }) => rows.get(id)));
  }
});

/** The field is emptied at once, so that a second press adds nothing. A refusal gives the words back. */
function onWords(form, message, line) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const [field, value] = [form.elements[0], form.elements[0].value];
    field.value = "";
    adding(() => change("add", { value, ...message() }).then(() => { if (field.value === value) field.value = ""; if (!field.value) field.blur(); }, (error) => {
      field.value ||= value;
      throw error;
    }), line);
  });
}

onWords($("#word"), () => ({ kind: $("#one-piece").checked ? "word" : "letters" }), "#names-error");
onWords($("#caption"), () => ({ kind: "caption" }), "#captions-error");
onWords($("#engraving"), () => ({ kind: "words", on_back: isOnBack() }), "#words-error");
onFiles("logo-file", (file) => adding(() => upload(isOnBack() ? "back-logo" : "logo", file), "#words-error"));

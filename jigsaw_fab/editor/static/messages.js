// What the page tells the maker outside its forms. It has a strip of its own, so it covers and moves nothing.

import { $, $$, button, element, notesList } from "./dom.js";

let told = [];
let enterValues = null;

/** How a remedy's values are asked for, before the work that was refused is tried again. */
export function mendBy(enter) {
  enterValues = enter;
}

/** It stays until it is closed, or until the next change. `offer` is a button that goes with it. */
export function notify(lines, { bad = false, offer = null } = {}) {
  told = [lines].flat().filter(Boolean);
  $("#notice").textContent = told.join(" ");
  $("#offer").replaceChildren(...(offer ? [offer] : []));
  $("#notices").hidden = !told.length;
  $("#notices").classList.toggle("bad", bad);
  offerToRead();
}

function offerToRead() {
  $("#read-notice").hidden = $("#notice").scrollHeight <= $("#notice").clientHeight + 1;
}

export function showDetails(title, ...content) {
  $("#details h2").textContent = title;
  $("#details div").replaceChildren(...content);
  if (!$("#details").open) $("#details").showModal();
}

/** Resolves to the value of the answer that is picked, or to "" for none. */
export function question(title, answers) {
  const dialog = $("#question");
  $("#question h2").textContent = title;
  $("#question div").replaceChildren(...answers.map(([value, text]) => element("button", { value }, text)));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

/** That the page and the editor are out of touch. It stays until they are in touch again. */
export function showTrouble(message) {
  $("#trouble span").textContent = message;
  $("#trouble").hidden = !message;
}

/** Run the work. A refusal goes to `place`, which is a function or an element's selector, or else is a notice. */
export async function reporting(work, place = null) {
  const line = typeof place === "string" ? $(place) : null;
  if (line) line.textContent = "";
  try {
    await work();
  } catch (error) {
    if (error.isTrouble) return;
    if (error.cancelled || !place || (line && !line.parentElement.checkVisibility())) notify(error.message, { bad: !error.cancelled });
    else if (!line) place(error);
    else {
      const mend = (values) => reporting(() => enterValues(values).then(work), place);
      line.replaceChildren(error.message, ...(error.buttons ?? []).map(({ label, values }) => button(label, () => mend(values))));
      line.scrollIntoView({ block: "nearest" });
    }
  }
}

/** A panel's reason is about one attempt, and is out of date after any change that works. */
export function clearPanelReasons() {
  for (const line of $$("[data-panel] > .error")) line.textContent = "";
}

$("#trouble button").addEventListener("click", () => location.reload());
$("#close-notice").addEventListener("click", () => notify([]));
$("#read-notice").addEventListener("click", () => showDetails("Please note", notesList(told)));
new ResizeObserver(offerToRead).observe($("#notice"));

// Why a value was refused, shown at its field.

import { button, element } from "./dom.js";

/** `scopes` hold the form's rows. Without a row of that name, the reason goes to their own lines. */
export function showReason(scopes, name, message, picture = null, remedies = []) {
  clearReasons(scopes);
  const row = rowOf(scopes, name);
  if (!row) {
    for (const scope of scopes) scope.querySelector(":scope > .error").textContent = message;
    return;
  }
  const reason = element("p", { class: "error reason", role: "alert", id: `${name}-reason` }, message);
  if (picture) reason.append(element("img", { src: picture, alt: "The drawing, with each fault circled" }));
  reason.append(...remedies.map(([label, mend]) => button(label, mend)));
  row.closest("details")?.setAttribute("open", "");
  // It takes the whole width, so it goes after the other fields of its line.
  const footOf = (node) => node.offsetTop + node.offsetHeight;
  const line = [...row.parentElement.children].filter((other) => !other.hidden && footOf(other) === footOf(row));
  (row.offsetParent ? line.at(-1) : row).after(reason);
  for (const input of row.querySelectorAll("input:not([type=radio]), select, textarea")) {
    input.setAttribute("aria-invalid", "true");
    input.setAttribute("aria-errormessage", reason.id);
  }
  reason.scrollIntoView({ block: "nearest" });
}

export function clearReasons(scopes) {
  for (const scope of scopes) {
    for (const reason of scope.querySelectorAll(".reason")) reason.remove();
    for (const line of scope.querySelectorAll(":scope > .error")) line.textContent = "";
    for (const input of scope.querySelectorAll("[aria-invalid]")) input.removeAttribute("aria-invalid");
  }
}

export function rowOf(scopes, name) {
  const rows = scopes.flatMap((scope) => [...scope.querySelectorAll("[data-field]")]);
  return rows.find((row) => row.dataset.field === name && !row.hidden);
}

// The dialog with the maker's shop: its name and its rates.

import { $ } from "../dom.js";
import { onFiles } from "../drops.js";
import { reporting } from "../messages.js";
import { ask, withFiles } from "../requests.js";
import { refresh } from "../state.js";

const [dialog, form] = [$("#shop"), $("#shop form")];
const fields = [...form.elements].filter(({ name }) => name);
const attempt = (work) => reporting(work, "#shop-error");

function showLogo(name) {
  form.elements.logo.value = name;
  $("#remove-shop-logo").hidden = !name;
}

$("#show-shop").addEventListener("click", () => attempt(async () => {
  const { values } = await ask("shop");
  for (const field of fields) field.value = values[field.name] ?? "";
  showLogo(values.logo ?? "");
  dialog.showModal();
}));

form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(async () => {
    await ask("shop", { values: Object.fromEntries(fields.map(({ name, value }) => [name, value])) });
    dialog.close();
    await refresh();
  });
});

onFiles("shop-logo-file", (file) => attempt(async () => showLogo((await ask("shop-logo", withFiles([file]))).name)));
$("#remove-shop-logo").addEventListener("click", () => showLogo(""));
$("#close-shop").addEventListener("click", () => dialog.close());

// Adding words and logos to engrave.

import { select } from "../board/selection.js";
import { $ } from "../dom.js";
import { onFiles } from "../drops.js";
import { reporting } from "../messages.js";
import { change, state, upload } from "../state.js";

const isOnBack = () => $("#engrave-back").checked;

function add(request) {
  const onBack = isOnBack();
  return reporting(async () => {
    await request();
    $("#tools input").click();
    select(state.engravings.findLast(({ isBack }) => isBack === onBack).key);
  }, "#engraving-error");
}

$("#engraving").addEventListener("submit", (event) => {
  event.preventDefault();
  const [field, words] = [$("#engraving textarea"), $("#engraving textarea").value];
  add(async () => {
    await change("engraving", { what: `text:${words}`, on_back: isOnBack() });
    if (field.value === words) field.value = "";
  });
});

onFiles("logo-file", (file) => add(() => upload(isOnBack() ? "back-logo" : "logo", file)));

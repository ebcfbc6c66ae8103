// Making the zip. It is always of what the page shows: any change stops it.

import { $, button } from "../dom.js";
import { notify, reporting } from "../messages.js";
import { POLL_MS, ask, fetchFile, pause, refusal, watching } from "../requests.js";
import { onState, settled } from "../state.js";
import { openView } from "../tabs.js";
import { form } from "./request.js";

let isFollowing = false;

async function finished() {
  let status;
  while ((status = await ask("download")).isRunning) await pause(POLL_MS);
  if (status.refusal) throw refusal(status.refusal);
  return status;
}

function follow(start = () => {}) {
  if (isFollowing) return;
  isFollowing = true;
  reporting(async () => {
    await start();
    const { machines, notices } = await watching("download", finished());
    notify([`Downloaded ${await fetchFile("puzzle.zip")} for ${machines}. Each machine's steps are in its job-sheet.txt.`, ...notices]);
  }).finally(() => { isFollowing = false; });
}

onState(({ download }, { cause }) => {
  if (cause !== "refresh") return;
  if (download === "running") follow();
  if (download === "waiting") notify("Your files were finished while you were away.", { offer: button("Download them", () => follow()) });
});

$("#download").addEventListener("click", async () => {
  await settled();
  await pause(0); // a refusal of the last change is shown just after it settles
  if (!form.refusedRow) return follow(() => ask("download", {}));
  openView(form.refusedRow.closest(".view").id.replace("-view", ""));
  notify("Mend the marked field first.", { bad: true });
});

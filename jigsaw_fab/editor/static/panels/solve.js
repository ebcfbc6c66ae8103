// Assembling scans of loose pieces.

import { $, counted, element, notesList } from "../dom.js";
import { onFiles } from "../drops.js";
import { reporting } from "../messages.js";
import { ask, watching, withFiles } from "../requests.js";
import { jpeg, zipButton } from "./pictured-result.js";

function show({ complete, pieces, left, missing, notices, picture, archive }) {
  const placed = pieces - Object.values(left).reduce((sum, count) => sum + count, 0);
  const notes = [
    ...Object.entries(left).map(([reason, count]) => `${count} left, ${reason}.`),
    ...(missing ? [`${counted(missing, "place")} stayed empty.`] : []),
    ...notices,
  ];
  $("#solve-result").replaceChildren(element("div", { class: "card" },
    element("h2", { class: complete ? "" : "bad" }, `${complete ? "Solved" : "Not complete"}: ${placed} of ${counted(pieces, "piece")}`),
    notesList(notes),
    jpeg(picture, "The pieces, assembled"),
    element("p", { class: "hint" }, "On the numbered scans, equal numbers join."),
    zipButton("Download the numbered scans", archive, "solved.zip")));
}

onFiles("solve-file", (...files) => {
  $("#solve-result").replaceChildren();
  reporting(async () => show(await watching("solve", ask("solve", withFiles(files)))), "#solve-error");
});

// What comes out, as the job itself tells it: the count, the verdict and the time, and every sheet in the files view.

import { $, button, element, notesList } from "../dom.js";
import { reporting, showDetails } from "../messages.js";
import { pause, watching } from "../requests.js";
import { askAboutState, change, onState, state } from "../state.js";
import { onView, openView, view } from "../tabs.js";
import { figuresTable, problemsList, ring } from "../verdict.js";
import { form } from "./request.js";
import { showSheets } from "./sheets.js";

const QUIET_MS = 350; // measuring waits for a lull, so that it does not slow a run of edits
const bar = $("#verdict");
let outcome = null;
let latest = 0;

const isStale = (node) => node.classList.contains("stale");
const effortOf = ({ name, count, time }) => `${name}: ${count}, ${time}`;

function mend(remedy) {
  $("#details").close();
  if (remedy.pick) return $(`#${remedy.pick}`).click();
  return remedy.values ? form.enter(remedy.values) : reporting(() => change(remedy.change));
}

function show(next) {
  const { verdict: { level, headline, problems }, efforts, made } = outcome = next;
  const [first] = problems;
  bar.className = level;
  $("#count").textContent = `${made < state.pieces ? `${made} of ` : ""}${state.count}`;
  $("#price").textContent = efforts.map(({ price }) => price).filter(Boolean).join(" or ");
  $("#headline").textContent = headline + (problems.length > 1 ? ` (${problems.length} things)` : "");
  $("#gist").textContent = $("#gist").title = first?.text ?? efforts.map(effortOf).join(" · ");
  $("#mend").replaceChildren(...(first?.buttons.slice(0, 1) ?? []).map((remedy) => button(remedy.label, () => mend(remedy))));
  $("#faults").replaceChildren(...problems.flatMap(({ places }) => places).map(ring));
  $("#download").disabled = level === "stop";
}

async function measure() {
  const mine = ++latest;
  const withSheets = view === "files";
  if (!withSheets) await pause(QUIET_MS);
  if (mine !== latest) return;
  const asking = askAboutState(withSheets ? "outcome?sheets" : "outcome");
  const answer = await (withSheets ? watching("outcome", asking) : asking).catch((error) => {
    if (mine === latest) throw error;
  });
  if (!answer) return;
  show(answer);
  if (withSheets) showSheets(answer, mend);
}

onState(({ count, sizeInWords }, { cause, moreToCome }) => {
  if (cause) {
    $("#count").textContent = count;
    $("#real-size").textContent = sizeInWords;
    $("#price").textContent = "";
    $("#faults").replaceChildren();
    for (const each of [bar, $("#loads")]) each.classList.add("stale");
  }
  if (!moreToCome && (isStale(bar) || (view === "files" && isStale($("#loads"))))) reporting(measure);
});

onView(() => {
  $(`#${view}-view main > footer`)?.prepend(bar);
  if (view === "files" && isStale($("#loads"))) reporting(measure);
});

$("#to-files").addEventListener("click", () => openView("files"));
$("#show-details").addEventListener("click", () => {
  if (isStale(bar)) return;
  const { verdict: { headline, problems, figures, notes }, efforts } = outcome;
  const told = [...efforts.map((each) => `${each.name}: ${each.stock}; ${each.time}.`), ...notes];
  showDetails(headline, problemsList(problems, mend), figuresTable(figures), ...(told.length ? [element("h3", {}, "Good to know"), notesList(told)] : []));
});

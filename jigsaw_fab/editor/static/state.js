// The server holds the puzzle. The page keeps only its latest answer.

import { button } from "./dom.js";
import { clearPanelReasons, mendBy, notify, reporting } from "./messages.js";
import { ask, insisting, send, showing, watching, withFiles } from "./requests.js";

export let state = null;

const listeners = [];
let queue = Promise.resolve();
let waiting = 0;

/** A listener gets the state, and `{ cause, moreToCome }`. The cause is the change's name, or null if it was refused. */
export function onState(listener) {
  listeners.push(listener);
}

/** Changes go one at a time, so that a late reply cannot overwrite a newer one. */
export function change(name, body = {}) {
  return inTurn(name, () => watching("change", ask(`change/${name}`, body)));
}

export const upload = (name, file) => change(name, withFiles([file]));

mendBy((values) => change("options", { values }));

export const refresh = () => inTurn("refresh", () => ask("state"));

/** Resolves when every change so far has been answered. */
export const settled = () => queue;

/** Ask about the present state; resolves to null if that has changed by the time of the answer. */
export async function askAboutState(path) {
  const asked = state.stamp;
  const isCurrent = () => asked === state.stamp && !waiting;
  try {
    const answer = await (await send(path)).json();
    return isCurrent() ? answer : null;
  } catch (error) {
    return isCurrent() ? insisting(error) : null;
  }
}

function inTurn(name, request) {
  let cause = null;
  waiting += 1;
  document.body.classList.add("busy");
  const turn = queue.then(request).then((answer) => {
    [state, cause] = [answer, name];
    showing(answer.stamp);
    const [offer] = answer.offers.map(({ label, values }) => button(label, () => reporting(() => change("options", { values }))));
    notify(answer.notices, { offer });
    clearPanelReasons();
  }).finally(() => {
    waiting -= 1;
    document.body.classList.toggle("busy", waiting > 0);
    if (state) for (const listener of listeners) listener(state, { cause, moreToCome: waiting > 0 });
  });
  queue = turn.catch(() => {});
  return turn;
}

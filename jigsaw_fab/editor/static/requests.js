// Single requests to the server, and the progress of those that take long.

import { $, download } from "./dom.js";
import { showTrouble } from "./messages.js";

const STOPPED = "The editor has stopped, so that was not done. Start it again and reload: your work is kept.";
const OUT_OF_DATE = 409;
const PATIENCE_MS = 600; // before progress is shown; a sketch does not wait
export const POLL_MS = 200;
const HEARTBEAT_MS = 60_000; // an editor that was started from its icon stops when no page is open
const SKETCH_MARGIN = 0.03; // of its longer side

let stamp = null;
let isOutOfDate = false;

/** The server then refuses to act for this page on any other puzzle. */
export function showing(next) {
  stamp = next;
}

/** An error with the server's reason: its `field`, and whether it was `cancelled`. */
export const refusal = ({ error, ...more }) => Object.assign(new Error(error), more);

function trouble(message) {
  showTrouble(message);
  return refusal({ error: message, isTrouble: true });
}

export async function send(path, body) {
  const isJson = body !== undefined && !(body instanceof FormData);
  const headers = { ...(stamp && { "X-Puzzle": stamp }), ...(isJson && { "Content-Type": "application/json" }) };
  const options = body === undefined ? {} : { method: "POST", body: isJson ? JSON.stringify(body) : body };
  const response = await fetch(`/api/${path}`, { ...options, headers }).catch(() => { throw trouble(STOPPED); });
  if (!isOutOfDate) showTrouble("");
  if (!response.ok) throw refusal({ ...(await response.json()), isOutOfDate: response.status === OUT_OF_DATE });
  return response;
}

/** For what the maker has asked for: if the page is out of date, it says so until it is reloaded. */
export function insisting(error) {
  if (!error.isOutOfDate) throw error;
  isOutOfDate = true;
  throw trouble(`${error.message} Nothing was done here.`);
}

export async function ask(path, body) {
  return (await send(path, body).catch(insisting)).json();
}

/** Gives the file's name, once all of it has arrived. */
export async function fetchFile(path, body) {
  const response = await send(path, body).catch(insisting);
  const header = response.headers.get("Content-Disposition");
  const spelt = header.match(/filename\*=UTF-8''([^;]+)/);
  const name = spelt ? decodeURIComponent(spelt[1]) : header.match(/filename="?([^"]+)/)[1];
  download(await response.blob().catch(() => { throw trouble(STOPPED); }), name);
  return name;
}

export function withFiles(files, fields = {}) {
  const body = new FormData();
  for (const file of files) body.append("file", file);
  for (const [name, value] of Object.entries(fields)) body.append(name, JSON.stringify(value));
  return body;
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const watched = [];

/** While the work goes on, show how far the server's task of that name is, with a way to cancel it. */
export async function watching(task, work) {
  const entry = { task, start: performance.now() };
  watched.push(entry);
  pause(POLL_MS).then(() => follow(entry));
  try {
    return await work;
  } finally {
    watched.splice(watched.indexOf(entry), 1);
    $("#working").hidden = true;
    if (entry.hasSketch) $("#sketch").toggleAttribute("hidden", true);
  }
}

async function follow(entry) {
  while (watched.includes(entry)) {
    const { step = "Working", share, sketch } = await ask(`tasks/${entry.task}`).catch(() => ({}));
    if (sketch && watched.includes(entry)) showSketch(entry, sketch);
    if (watched.at(-1) === entry && performance.now() - entry.start > PATIENCE_MS) {
      $("#working").hidden = false;
      $("#working span").textContent = `${step}…`;
      if (share) $("#working progress").value = share;
      else $("#working progress").removeAttribute("value");
    }
    await pause(POLL_MS);
  }
}

/** The cuts as far as they have grown. */
function showSketch(entry, lines) {
  entry.hasSketch = true;
  $("#sketch").toggleAttribute("hidden", false);
  $("#sketch path").setAttribute("d", lines);
  const { x, y, width, height } = $("#sketch path").getBBox();
  const margin = SKETCH_MARGIN * Math.max(width, height);
  $("#sketch").setAttribute("viewBox", `${x - margin} ${y - margin} ${width + 2 * margin} ${height + 2 * margin}`);
}

setInterval(() => fetch("/api/tasks/change").catch(() => {}), HEARTBEAT_MS);
$("#working button").addEventListener("click", () => ask(`tasks/${watched.at(-1)?.task}/cancel`, {}).catch(() => {}));

// The control for each kind of option: { node, read(), write(value, files, values) }.

import { drawing, element, option, setChildren } from "./dom.js";
import { ask } from "./requests.js";

const SLIDER_STEPS = 20, COARSEST_STEP = 0.1;

const titled = (field) => (field.unit ? `${field.label} (${field.unit})` : field.label);
const helpOf = (field) => [field.help, field.control === "text" && field.range].filter(Boolean).join(" ");

function labelled(field, input, { read = () => input.value, write = (value) => { input.value = value; } } = {}) {
  input.name = field.name;
  return { node: element("label", { title: helpOf(field) }, titled(field), input), read, write };
}

function text(field) {
  return labelled(field, element("input", { placeholder: field.otherwise, autocomplete: "off" }));
}

function slider(field) {
  const [min, max] = field.bounds;
  const input = element("input", { type: "range", min, max, step: Math.min((max - min) / SLIDER_STEPS, COARSEST_STEP) });
  // A saved value may lie between two steps, and must not change until the slider is moved.
  let exact = null;
  input.addEventListener("input", () => { exact = null; });
  return labelled(field, input, { read: () => exact ?? input.value, write: (value) => { input.value = exact = value; } });
}

function tick(field) {
  const input = element("input", { type: "checkbox", name: field.name });
  return {
    node: element("label", { class: "tick", title: helpOf(field) }, input, field.label),
    read: () => input.checked,
    write: (value) => { input.checked = Boolean(value); },
  };
}

function yesNo(field) {
  const select = element("select", {}, option("", field.otherwise), option("true", "yes"), option("false", "no"));
  return labelled(field, select, { read: () => select.value && select.value === "true" });
}

function choice(field, onFile) {
  const select = element("select");
  const control = labelled(field, select, {
    write(value, files) {
      const none = field.default ? [] : [option("", field.otherwise || "none")];
      select.replaceChildren(...none, ...offered(field, value, files).map((name) => option(name, field.words[name])));
      select.value = value;
    },
  });
  if (!field.endings.length) return control;
  return { ...control, node: element("div", { class: "row" }, control.node, ...picker(field, "File…", onFile)) };
}

function pictures(field, onFile) {
  const tiles = element("div", { class: "pictures" });
  const node = element("fieldset", { title: field.help }, element("legend", {}, field.label), tiles);
  const own = field.endings.length ? picker(field, field.endings.includes(".svg") ? "My own drawing…" : "My own…", onFile) : [];
  const made = new Map();
  function write(value, files, values = {}) {
    const standsIn = field.choices.includes(field.otherwise) && !field.default; // one of its choices is the default
    const hasUsual = !(field.default || standsIn) || (field.isOverruled && values.cuts);
    const names = [...(hasUsual ? [""] : []), ...offered(field, value, files)];
    for (const name of names) if (!made.has(name)) made.set(name, tile(field, name));
    const wanted = [...names.map((name) => made.get(name)), ...own];
    setChildren(tiles, wanted);
    made.get(value || (standsIn ? field.otherwise : "")).querySelector("input").checked = true;
  }
  return { node, read: () => tiles.querySelector(":checked").value, write };
}

function tile(field, name) {
  const input = element("input", { type: "radio", name: field.name, value: name });
  const sign = element("i", { "aria-hidden": "true" }, name ? "✎" : "∗");
  if (field.choices.includes(name)) {
    ask(`thumbnails/${field.name}/${name}`).then(({ box, outline, cuts }) => {
      sign.replaceWith(drawing(box, [element("path", { d: outline }), element("path", { d: cuts })]));
    }, () => {});
  }
  return element("label", { title: field.words[name] ?? (name || (field.isOverruled ? "As suits your own cuts" : field.otherwise)) }, input, sign, element("span", {}, field.words[name] ?? (name || "auto")));
}

/** The built-in choices, and those of the uploaded files that suit the option. */
function offered(field, value, files) {
  const suits = (name) => field.endings.some((ending) => name.toLowerCase().endsWith(ending));
  return [...new Set([...field.choices, ...files.filter(suits), value])].filter(Boolean);
}

function picker(field, words, onFile) {
  const input = element("input", { type: "file", id: `${field.name}-file`, accept: field.endings.join(), hidden: "" });
  const button = element("button", { type: "button", "aria-label": `${field.label} from a file` }, words);
  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    if (input.files.length) onFile(field.name, input.files[0]);
    input.value = "";
  });
  return [button, input];
}

export const CONTROLS = { text, slider, tick, "yes-no": yesNo, choice, pictures };

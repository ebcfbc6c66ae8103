// A form built from the declared options. Its rows can be laid out in any panel: some first, and the rest folded away.

import { CONTROLS } from "./controls.js";
import { element, setChildren } from "./dom.js";
import { notify } from "./messages.js";
import { clearReasons, rowOf, showReason } from "./reasons.js";

export class Form {
  #controls = new Map();
  #held = new Set(); // fields that the maker has changed and the server has not yet taken
  #shown = [{}, []];
  #scopes;
  #submit;
  #refused = null; // the field whose change was refused

  /**
   * `submit(changed, all)` sends values, and `onFile(name, file)` a file that was picked for an option.
   * `extras` are rows that the page has built itself, by name: { row, group }, with `read` and `write` if it has a value.
   */
  constructor({ scopes, fields, submit, onFile, extras = {} }) {
    [this.#scopes, this.#submit] = [scopes, submit];
    const attach = (name, file) => this.#attempt(name, {}, () => onFile(name, file));
    for (const [name, { group, ...control }] of Object.entries(extras)) this.#controls.set(name, { ...control, field: { name, group } });
    for (const field of fields) this.#add(field, attach);
    for (const scope of scopes) this.#listen(scope);
    this.show({});
  }

  /** The row of a value that was refused, and is not yet mended. */
  get refusedRow() {
    return this.#controls.get(this.#refused)?.row;
  }

  /** Those that lead come first, and the others of `all` go into their groups. */
  layOut(scope, leading, all) {
    const rows = (names) => names.map((name) => this.#controls.get(name).row);
    const groupOf = (name) => this.#controls.get(name).field.group;
    const folded = all.filter((name) => !leading.includes(name));
    const more = scope.querySelector(".more");
    setChildren(scope.querySelector(".leading"), rows(leading), ".reason");
    for (const group of new Set(all.map(groupOf).filter(Boolean))) {
      const fold = more.querySelector(`[data-fold="${group}"]`) ?? more.appendChild(element("details", { "data-fold": group },
        element("summary", {}, group, " ", element("small")), element("div", { class: "fields" })));
      setChildren(fold.lastChild, rows(folded.filter((name) => groupOf(name) === group)), ".reason");
    }
    this.#describeFolds();
  }

  /** Every field as it stands. An empty one has its default. */
  values() {
    return Object.fromEntries([...this.#controls].filter(([, { read }]) => read).map(([name, { read }]) => [name, read()]));
  }

  /** What the server holds, in every field but those that are held. `files` are what a file option may choose from. */
  show(values, files = []) {
    this.#shown = [values, files];
    for (const [name, { field, write }] of this.#controls) {
      if (!this.#held.has(name)) write?.(values[name] ?? (field.control === "text" ? "" : field.default ?? ""), files, values);
    }
    if (!this.#refused) clearReasons(this.#scopes);
    this.#describeFolds();
  }

  /** Show all the rows but these. */
  hide(names) {
    for (const [name, { row }] of this.#controls) row.hidden = names.includes(name);
    this.#describeFolds();
  }

  /** Let go of refused values, with their reason. Only a field that is being typed in stays. */
  release() {
    const typing = document.activeElement.matches("input:not([type])") && nameAt(document.activeElement);
    this.#held = new Set([...this.#held].filter((name) => name === typing));
    this.#accept();
  }

  /** As if the maker had entered them. */
  enter(values) {
    for (const [name, value] of Object.entries(values)) {
      this.#controls.get(name).write(value, this.#shown[1], this.#shown[0]);
      this.#held.add(name);
    }
    return this.send(Object.keys(values)[0]);
  }

  /** `name` is the field that was changed last. A refused value goes with it, since the two may work together. */
  send(name = null) {
    const values = this.values();
    const changed = Object.fromEntries([...this.#held].map((each) => [each, values[each]]));
    return this.#attempt(name, changed, () => this.#submit(changed, values));
  }

  async #attempt(name, sent, request) {
    try {
      await request();
      const now = this.values();
      for (const key of Object.keys(sent)) if (String(now[key]) === String(sent[key])) this.#held.delete(key);
      if (Object.keys(sent).length || !this.#refused) this.#accept();
    } catch (error) {
      if (error.isTrouble) return;
      if (error.cancelled) {
        notify(error.message);
        this.#held.delete(name);
        return this.release();
      }
      // A remedy may name any field, but the cause is among those that were changed.
      const cause = this.#held.has(error.field) || !rowOf(this.#scopes, name) ? error.field : name;
      if (Object.keys(sent).length) this.#refused = this.#held.has(cause) ? cause : name;
      const buttons = (error.buttons ?? []).filter(({ values }) => Object.keys(values).every((key) => this.#controls.has(key)));
      showReason(this.#scopes, cause, error.message, error.picture, buttons.map(({ label, values }) => [label, () => this.enter(values)]));
      if (!this.#scopes.some((scope) => scope.querySelector(".error:not(:empty)")?.checkVisibility())) notify(error.message, { bad: true });
    }
  }

  #accept() {
    this.#refused = null;
    this.show(...this.#shown);
  }

  /** Nothing that was changed is hidden by a fold. */
  #describeFolds() {
    for (const fold of this.#scopes.flatMap((scope) => [...scope.querySelectorAll("[data-fold]")])) {
      const within = [...this.#controls.values()].filter(({ row }) => fold.contains(row) && !row.hidden);
      const changed = within.filter(({ field }) => field.label && ![undefined, null, "", false].includes(this.#shown[0][field.name]));
      fold.hidden = !within.length;
      fold.querySelector("summary small").textContent = changed.map(({ field }) => field.label).join(", ");
    }
  }

  #add(field, attach) {
    const control = CONTROLS[field.control](field, attach);
    // A tablet shows no tooltips, so the help is written out. It is hidden only for the plainest of those that lead.
    const isPlain = field.leading && field.control !== "tick";
    const isWide = !isPlain || field.control === "pictures" || field.endings.length > 0;
    const help = isPlain ? [] : [element("small", {}, field.help)];
    const row = element("div", { class: isWide ? "field wide" : "field", "data-field": field.name }, control.node, ...help);
    if (field.endings.length) row.dataset.drop = field.name;
    this.#controls.set(field.name, { ...control, field, row });
  }

  #listen(scope) {
    const isOwn = ({ target }) => target.type !== "file" && this.#controls.has(nameAt(target));
    scope.addEventListener("input", (event) => isOwn(event) && this.#held.add(nameAt(event.target)));
    scope.addEventListener("change", (event) => isOwn(event) && this.#held.add(nameAt(event.target)) && this.send(nameAt(event.target)));
  }
}

const nameAt = (node) => node.closest("[data-field]")?.dataset.field;

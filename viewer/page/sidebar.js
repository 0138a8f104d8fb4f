import { $, element, figure } from "./dom.js";

/**
 * @typedef {import("./types.js").Batch} Batch
 * @typedef {import("./types.js").Task} Task
 * @typedef {(command: object) => void} Send
 */

/** The list of connections, and the choice of one environment among them. */
export class Connections {
  /** @type {Map<number, {batch: Batch, at: number, button: HTMLElement}>} */
  rows = new Map();
  chosen = 0;

  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    $("index").onchange = () => $("index").reportValidity() && send({ op: "follow", batch: this.chosen, index: $("index").valueAsNumber });
  }

  /**
   * Rows are kept from one list to the next, so that a click on one is not lost.
   * @param {Batch[]} batches
   */
  list(batches) {
    for (const [id, { button }] of this.rows) {
      if (batches.some((batch) => batch.id === id)) continue;
      button.remove();
      this.rows.delete(id);
    }
    const at = performance.now();
    for (const batch of batches) {
      const before = this.rows.get(batch.id);
      const button = before?.button ?? this.#add(batch);
      const rate = before ? (1000 * (batch.steps - before.batch.steps)) / (at - before.at) : 0;
      button.children[2].textContent = `${figure(batch.envs)} env${batch.envs > 1 ? "s" : ""} · ${figure(Math.round(rate))} steps/s`;
      this.rows.set(batch.id, { batch, at, button });
    }
    $("no-batches").hidden = batches.length > 0;
    this.mark(this.chosen);
  }

  /** @param {Batch} batch */
  #add(batch) {
    const button = element("button");
    button.append(element("b", "", batch.env), element("span", "hint", batch.peer), element("span", "hint"));
    button.onclick = () => this.send({ op: "follow", batch: batch.id });
    return $("batches").appendChild(button);
  }

  /** @param {number} chosen the batch that is shown */
  mark(chosen) {
    this.chosen = chosen;
    for (const [id, { button }] of this.rows) button.ariaPressed = String(id === chosen);
    const last = (this.rows.get(chosen)?.batch.envs ?? 1) - 1;
    $("index-row").hidden = last === 0;
    $("index").max = last;
    $("index-range").textContent = `0 to ${last}`;
  }
}

/**
 * Fills in the form that starts a game.
 * @param {Task[]} tasks
 * @param {Send} send
 */
export function offerPlay(tasks, send) {
  const [env, map, level] = [$("play-env"), $("play-map"), $("play-level")];
  env.replaceChildren(...tasks.map((task) => new Option(task.id)));
  map.onchange = () => (level.value = "");
  env.onchange = () => {
    const { maps, levels } = tasks[env.selectedIndex];
    map.replaceChildren(...(maps ?? []).map((name) => new Option(name)));
    level.value = "";
    $("map-row").hidden = !maps?.length;
    $("level-row").hidden = !levels;
  };
  env.onchange();
  $("play").onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    /** @type {HTMLElement} */ (document.activeElement).blur();
    const command = { op: "play", env: env.value, seed: $("play-seed").valueAsNumber };
    if (!level.files.length) return send({ ...command, map: map.value });
    const reader = new FileReader();
    reader.onload = () => send({ ...command, level: String(reader.result).split(",")[1] ?? "" });
    reader.onerror = () => {
      level.value = "";
      $("error").hidden = false;
      $("error").textContent = "The level file has changed or gone: choose it again.";
    };
    reader.readAsDataURL(level.files[0]);
  };
}

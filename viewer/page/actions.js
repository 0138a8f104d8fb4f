import { $, element, figure } from "./dom.js";

/** The arrow keys, and the names of the actions that they take. */
const ARROWS = [
  { key: "ArrowUp", sign: "↑", names: ["forward", "up", "north"] },
  { key: "ArrowDown", sign: "↓", names: ["backward", "down", "south"] },
  { key: "ArrowLeft", sign: "←", names: ["turn left", "left", "west"] },
  { key: "ArrowRight", sign: "→", names: ["turn right", "right", "east"] },
];
const REPEAT_DELAY_MS = 180;
const REPEAT_MS = 50;

/** The list of actions with the agent's scores. In play, its keys and buttons take them. */
export class Actions {
  /** @type {{name: string, key: string, button: HTMLElement, bar: HTMLElement, score: HTMLElement}[]} */
  rows = [];
  /** @type {Map<string, number>} the timer of each key that is down */
  held = new Map();

  /** @param {(action: number) => void} act */
  constructor(act) {
    this.act = act;
    addEventListener("keyup", (event) => this.#release(event.key));
    addEventListener("blur", () => this.#releaseAll());
  }

  /**
   * @param {string[]} names
   * @param {boolean} playing
   */
  start(names, playing) {
    this.#releaseAll();
    this.rows = names.map((name, action) => {
      const { key, sign } = ARROWS.find((arrow) => arrow.names.includes(name)) ?? { key: `${action + 1}`, sign: action < 9 ? `${action + 1}` : "" };
      const [button, bar, score] = [element("button"), element("span", "bar"), element("span", "score")];
      button.append(element("kbd", "", sign), element("span", "", name), bar, score);
      button.toggleAttribute("disabled", !playing);
      button.onclick = () => this.act(action);
      return { name, key, button, bar, score };
    });
    $("actions").replaceChildren(...this.rows.map((row) => row.button));
  }

  /** @param {import("./types.js").Frame} frame */
  show({ action: last, scores = [], text }) {
    $("text").textContent = text;
    $("last-action").textContent = this.rows[last]?.name ?? "none";
    const [low, high] = [Math.min(0, ...scores), Math.max(0, ...scores)];
    /** @param {number} length */
    const share = (length) => `${(100 * length) / (high - low) || 0}%`;
    this.rows.forEach(({ button, bar, score }, action) => {
      const value = scores[action];
      button.classList.toggle("last", action === last);
      button.classList.toggle("best", value === Math.max(...scores));
      bar.classList.toggle("negative", value < 0);
      bar.style.marginLeft = share(Math.min(value ?? 0, 0) - low);
      bar.style.width = share(Math.abs(value ?? 0));
      score.textContent = value === undefined ? "" : figure(value);
    });
  }

  /**
   * Takes a key's action until it is released, and says whether it has one.
   * Timers stand in for the system's key repeat, which serves one key at a time.
   * @param {string} key
   */
  press(key) {
    const action = this.rows.findIndex((row) => row.key === key);
    if (action >= 0 && !this.held.has(key)) this.#repeat(key, action, REPEAT_DELAY_MS);
    return action >= 0;
  }

  /**
   * @param {string} key
   * @param {number} action
   * @param {number} delay
   */
  #repeat(key, action, delay) {
    this.act(action);
    this.held.set(key, setTimeout(() => this.#repeat(key, action, REPEAT_MS), delay));
  }

  /** @param {string} key */
  #release(key) {
    clearTimeout(this.held.get(key));
    this.held.delete(key);
  }

  #releaseAll() {
    for (const key of this.held.keys()) this.#release(key);
  }
}

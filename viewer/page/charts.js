import { $, colour, figure, sheet } from "./dom.js";

/** @typedef {import("./types.js").Frame} Frame */

const GUTTER = 30;
const FEWEST_SLOTS = 25;

/**
 * Starts a chart whose vertical axis holds zero and all the values.
 * @param {HTMLCanvasElement} canvas
 * @param {number[]} values
 */
function chart(canvas, values) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const pen = sheet(canvas, width, height, devicePixelRatio);
  const low = Math.min(0, ...values);
  const high = Math.max(low < 0 ? 0 : 1, ...values);
  /** @param {number} value */
  const y = (value) => 6 + ((high - value) / (high - low)) * (height - 12);
  pen.font = `10px ${getComputedStyle(canvas).fontFamily}`;
  pen.textAlign = "right";
  pen.textBaseline = "middle";
  for (const mark of new Set([low, 0, high])) {
    pen.fillStyle = colour("line");
    pen.fillRect(GUTTER, Math.round(y(mark)), width, 1);
    pen.fillStyle = colour("dim");
    if (mark === low || mark === high) pen.fillText(figure(mark), GUTTER - 6, y(mark), GUTTER - 6);
  }
  return { pen, y, width: width - GUTTER - 4 };
}

/**
 * Draws each step's reward as a bar, under a line of the return so far.
 * @param {Frame} frame
 */
export function drawRewards(frame) {
  const rewards = frame.rewards.map((reward) => reward ?? 0);
  let sum = rewards.reduce((rest, reward) => rest - reward, frame.return ?? 0);
  const returns = [sum, ...rewards.map((reward) => (sum += reward))].map((value) => Number(value.toFixed(6)));
  const { pen, y, width } = chart($("rewards"), [...rewards, ...returns]);
  /** @param {number} step */
  const x = (step) => GUTTER + (step / Math.max(rewards.length, FEWEST_SLOTS)) * width;

  pen.beginPath();
  returns.forEach((value, step) => {
    pen.lineTo(x(step), y(returns[Math.max(step - 1, 0)]));
    pen.lineTo(x(step), y(value));
  });
  pen.strokeStyle = pen.fillStyle = colour("accent");
  pen.lineWidth = 2;
  pen.stroke();
  pen.lineTo(x(rewards.length), y(0));
  pen.lineTo(x(0), y(0));
  pen.globalAlpha = 0.12;
  pen.fill();
  pen.globalAlpha = 1;

  const [good, bad] = [colour("good"), colour("bad")];
  rewards.forEach((reward, i) => {
    pen.fillStyle = reward > 0 ? good : bad;
    pen.fillRect(x(i + 1) - 2, y(0), 4, y(reward) - y(0));
  });
}

/**
 * Draws the return of each recent episode, green if it succeeded.
 * @param {Frame} frame
 */
export function drawEpisodes({ episodes }) {
  const returns = episodes.map((episode) => episode.return ?? 0);
  const { pen, y, width } = chart($("episodes"), returns);
  const slot = width / Math.max(episodes.length, FEWEST_SLOTS);
  episodes.forEach(({ success }, i) => {
    pen.fillStyle = colour(success ? "good" : "bad");
    pen.fillRect(GUTTER + i * slot, y(0), slot * 0.7, y(returns[i]) - y(0) || -2);
  });
  const successes = episodes.filter((episode) => episode.success).length;
  $("episodes-note").textContent = episodes.length
    ? `Latest episodes: ${successes} of ${episodes.length} succeeded`
    : "No whole episode seen yet";
}

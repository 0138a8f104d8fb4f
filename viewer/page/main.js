import { Actions } from "./actions.js";
import { drawEpisodes, drawRewards } from "./charts.js";
import { $, figure } from "./dom.js";
import { Pictures } from "./pictures.js";
import { Connections, offerPlay } from "./sidebar.js";

/**
 * @typedef {import("./types.js").Frame} Frame
 * @typedef {import("./types.js").Message} Message
 * @typedef {import("./types.js").Subject} Subject
 */

const RECONNECT_MS = 2000;
/** @type {Record<string, string>} */
const TONES = { live: "good", playing: "good", succeeded: "good", paused: "held", failed: "bad", disconnected: "bad" };

/** @type {WebSocket} */
let socket;
let playing = false;
let paused = false;

/** @param {object} command */
function send(command) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(command));
}

const pictures = new Pictures();
const actions = new Actions((action) => send({ op: "act", action }));
const connections = new Connections(send);

/** @param {string} path */
const socketAddress = (path) => new URL(path, location.href).href.replace(/^http/, "ws");

function connect() {
  socket = new WebSocket(socketAddress(`page/live${location.search}`));
  // Messages are handled in turn, though pictures decode in the background.
  let turn = Promise.resolve();
  socket.onopen = () => {
    setStatus("waiting");
    setError("");
  };
  socket.onmessage = (event) => (turn = turn.then(() => receive(JSON.parse(event.data))).catch(reportError));
  socket.onclose = () => {
    turn.then(() => {
      setStatus("disconnected");
      connections.list([]);
    });
    setTimeout(connect, RECONNECT_MS);
  };
}

/** @param {Message} message */
async function receive({ tasks, batches, subject, frame, error }) {
  if (tasks) offerPlay(tasks, send);
  if (batches) connections.list(batches);
  if (subject) start(subject);
  if (error) setError(error);
  if (frame) {
    // The server draws only when asked, so a slow or hidden page skips frames.
    await show(frame).finally(() => requestAnimationFrame(() => send({ op: "next" })));
  }
}

/** @param {Subject} subject */
function start(subject) {
  playing = subject.batch === 0;
  $("title").textContent = subject.env;
  $("options").textContent = subject.options.join("  ·  ");
  $("index").value = subject.index;
  $("playing").hidden = !playing;
  $("following").hidden = playing;
  $("rate").value = subject.pace.rate;
  showPause(subject.pace.paused);
  setStatus("waiting");
  setError("");
  connections.mark(subject.batch);
  pictures.start(subject.features);
  actions.start(subject.actions, playing);
}

/** @param {Frame} frame */
async function show(frame) {
  await pictures.show(frame);
  $("empty").hidden = true;
  $("panels").hidden = false;
  $("observation-panel").hidden = !frame.observation;
  $("observation").textContent = frame.observation ?? "";
  $("partial").hidden = !frame.partial;
  $("steps").textContent = figure(frame.steps);
  $("reward").textContent = figure(frame.rewards.length ? frame.rewards[frame.rewards.length - 1] : 0);
  $("return").textContent = figure(frame.return);
  setStatus(frame.status);
  actions.show(frame);
  drawRewards(frame);
  drawEpisodes(frame);
}

/** @param {string} status */
function setStatus(status) {
  $("status").textContent = status;
  $("status").dataset.tone = TONES[status] ?? "";
}

/** @param {string} text */
function setError(text) {
  $("error").textContent = text;
  $("error").hidden = !text;
}

/** @param {boolean} pause */
function showPause(pause) {
  paused = pause;
  $("pause").textContent = paused ? "Resume" : "Pause";
}

/** @param {boolean} pause */
function setPace(pause) {
  showPause(pause);
  send({ op: "pace", paused, rate: Number($("rate").value) });
}

$("address").textContent = socketAddress("v1");
$("pause").onclick = () => setPace(!paused);
$("rate").onchange = () => setPace(paused);
$("step").onclick = () => {
  showPause(true);
  send({ op: "step" });
};
$("fork").onclick = () => send({ op: "fork" });
$("restart").onclick = () => send({ op: "restart" });

// A control that the mouse has used gives up the focus, or Space would work it again.
addEventListener("click", ({ target, detail }) => detail && /** @type {Element} */ (target).closest("button")?.blur());

addEventListener("keydown", (event) => {
  const { key } = event;
  const ownKeys = key === " " ? "input, select, button" : "input, select";
  if (event.ctrlKey || event.metaKey || event.altKey || /** @type {Element} */ (event.target).matches(ownKeys)) return;
  /** @type {Record<string, string>} */
  const shortcuts = playing ? { r: "restart", R: "restart" } : { " ": "pause", ".": "step" };
  const button = shortcuts[key];
  if (button) $(button).click();
  if (button || (playing && actions.press(key))) event.preventDefault();
});

connect();

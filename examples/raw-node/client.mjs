// Plays blue-then-red over the bare protocol.
// Usage: npm install && node client.mjs [ws://127.0.0.1:11200/v1]
import { on, once } from "node:events";
import { decode, encode } from "@msgpack/msgpack";
import WebSocket from "ws";

const [FORWARD, LEFT, RIGHT] = [0, 2, 3];
const [RED, BLUE] = [0, 2];

const socket = new WebSocket(process.argv[2] ?? "ws://127.0.0.1:11200/v1");
const messages = on(socket, "message", { close: ["close"] });
await once(socket, "open");

async function call(op, fields) {
  socket.send(encode({ op, ...fields }));
  const { value, done } = await messages.next();
  if (done) throw new Error("the server closed the connection");
  const reply = decode(value[0]);
  if (reply.error) throw new Error(reply.error.message);
  return reply;
}

// Turns until the colour is ahead, then walks.
function steer({ shape: [, height, width], data }, channel) {
  let sum = 0;
  let count = 0;
  for (let pixel = 0; pixel < height * width; pixel++) {
    if (data[3 * pixel + channel] > 2 * data[3 * pixel + 1]) {
      sum += pixel % width;
      count++;
    }
  }
  const offset = count ? sum / count / width - 0.5 : -1;
  return offset < -0.1 ? LEFT : offset > 0.1 ? RIGHT : FORWARD;
}

await call("make", { env: "BlueThenRed-v0", options: { observation: "rgb" } });
for (let seed = 0; seed < 5; seed++) {
  let reply = await call("reset", { seeds: [seed] });
  let wanted = BLUE;
  let total = 0;
  do {
    reply = await call("step", { actions: [steer(reply.obs, wanted)] });
    const reward = Buffer.from(reply.reward.data).readFloatLE(0);
    total += reward;
    if (reward > 0) wanted = RED;
  } while (!reply.terminated.data[0] && !reply.truncated.data[0]);
  console.log(`seed ${seed}: return ${total}, ${reply.info.success.data[0] ? "success" : "failure"}`);
}
socket.close();

// The stops, the task and the faults, typed sentences, and the browser's microphone.
"use strict";

const MOTORS = {
  held: "Waiting for a sensor",
  cancelling: "Stopping",
  fault: "Stopped by a fault",
  latched: "The emergency stop is on",
  releasing: "Releasing the emergency stop",
};
const ALARM_MS = 6000;

async function urgently(name, body, failure) {
  try {
    await link.post(name, body, { always: name === "stop" || body.engaged });
  } catch (error) {
    const text = `${failure} ${error.message}`;
    setText(byId("alarm"), text);
    setTimeout(() => byId("alarm").textContent === text && link.setConnected(link.connected), ALARM_MS);
  }
}

const BY_HAND = "Say “stop”, or use the robot's switch.";
byId("stop").onclick = () => urgently("stop", {}, `The stop may not have arrived. ${BY_HAND}`);
byId("emergency").onclick = () => urgently("emergency", { engaged: true }, `The emergency stop may not have arrived. ${BY_HAND}`);
// A button of its own, so that a second press of the emergency stop cannot undo the first.
byId("release").onclick = () => urgently("emergency", { engaged: false }, "It was not released.");
addEventListener("keydown", event => event.key === "Escape" && byId("stop").click());

link.on("task motors levels connected", () => {
  const { task, motors, levels } = link.state;
  const doing = MOTORS[motors] ?? (task ? `Doing: ${task}` : levels ? "Listening" : "Waiting for audio");
  setText(byId("doing"), link.connected ? doing : "Not connected");
  document.body.classList.toggle("latched", motors === "latched");
  byId("release").hidden = motors !== "latched";
});

link.on("faults", faults => byId("faults").replaceChildren(...faults.map(fault => element("p", {}, `⚠ ${fault}.`))));

byId("say").onsubmit = event => {
  event.preventDefault();
  const text = byId("sentence").value;
  reporting(byId("answer"), async () => {
    const { commands } = await (await link.post("say", { text })).json();
    if (byId("sentence").value === text) byId("sentence").value = "";
    return `Sent: ${commands.join(", then ")}`;
  });
};

link.on("vocabulary", ({ sounds, wake_word }) => {
  const offer = text => element("button", { onclick: () => Object.assign(byId("sentence"), { value: text }).focus() }, text);
  setText(byId("wake"), wake_word ? `Aloud, begin with ${quoted(wake_word)}. “Stop” never needs it.` : "");
  byId("phrases").replaceChildren(...sounds.map(({ label, command, examples }) => element("div", { className: "row" },
    ...(examples.length ? examples.map(offer) : [`The sound ${quoted(label)}`]), element("code", {}, command ?? "no command"))));
});

let hangUp = null;

async function talk() {
  if (!navigator.mediaDevices) throw new Error("A browser lends its microphone only to localhost. Open the console through a tunnel.");
  const context = new AudioContext();
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch(error => {
    context.close();
    throw new Error(`The browser gave no microphone: ${error.message}.`);
  });
  await context.audioWorklet.addModule("console/capture.js");
  const capture = new AudioWorkletNode(context, "capture", { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" });
  const socket = link.socket("voice");
  hangUp = (reason = "") => {
    hangUp = socket.onclose = capture.port.onmessage = null;
    socket.close();
    context.close();
    for (const track of stream.getTracks()) track.stop();
    byId("talk").ariaPressed = false;
    setText(byId("answer"), `The microphone is off. ${reason}`);
  };
  socket.onclose = event => hangUp(event.reason);
  capture.port.onmessage = ({ data: { samples, time_s } }) => {
    const isLate = context.currentTime - time_s > 0.5 || socket.bufferedAmount > 4 * samples.byteLength;
    if (socket.readyState !== WebSocket.OPEN || isLate) return;
    const message = new Float32Array(4 + samples.length);
    new Float64Array(message.buffer, 0, 2).set([link.ticket, context.sampleRate]);
    message.set(samples, 4);
    socket.send(message);
  };
  context.createMediaStreamSource(stream).connect(capture);
  byId("talk").ariaPressed = true;
  return "You are the talker in the room. Press Talk again to end.";
}

let dialling = false;
byId("talk").onclick = async () => {
  if (hangUp || dialling) return hangUp?.();
  dialling = true;
  await reporting(byId("answer"), talk);
  dialling = false;
};
link.on("robot", robot => { byId("talk").hidden = !robot.talk; });
link.on("connected", connected => connected || hangUp?.());

// The connection to the robot. Nothing is ever kept to be sent later.
"use strict";

const LOST_AFTER_MS = 1500;
const RETRY_MS = 1000;
const LOST = "No connection to the robot. This page is out of date, and its stop may not arrive.";

const link = {
  state: {},
  ticket: 0,
  connected: false,
  watchers: [],

  // Calls back whenever one of these names changes. "opened" comes first, and the node then sends all that it has.
  on(names, callback) {
    this.watchers.push([names.split(" "), callback]);
  },

  emit(name, value) {
    this.state[name] = value;
    for (const [names, callback] of this.watchers) if (names.includes(name)) callback(value);
  },

  socket(name) {
    return new WebSocket(new URL(name, location.href).href.replace(/^http/, "ws"));
  },

  open() {
    const socket = this.socket("live");
    let silence;
    const giveUp = event => {
      clearTimeout(silence);
      socket.onmessage = socket.onclose = null;
      socket.close();
      this.setConnected(false, event?.reason);
      setTimeout(() => this.open(), RETRY_MS);
    };
    socket.onopen = () => this.emit("opened");
    socket.onclose = giveUp;
    socket.onmessage = event => {
      const { ticket, changes } = JSON.parse(event.data);
      this.ticket = ticket;
      socket.send("next");
      clearTimeout(silence);
      silence = setTimeout(giveUp, LOST_AFTER_MS);
      if (!this.connected) this.setConnected(true);
      for (const [name, value] of changes) this.emit(name, value);
    };
    silence = setTimeout(giveUp, 4 * LOST_AFTER_MS);
  },

  setConnected(connected, reason = "") {
    this.connected = connected;
    document.body.classList.toggle("lost", !connected);
    setText(byId("alarm"), connected ? "" : `${LOST} ${reason}`);
    this.emit("connected", connected);
  },

  // Only a stop is tried without a connection.
  async post(name, body = {}, { always = false, patience_ms = 3000 } = {}) {
    if (!(this.connected || always)) throw new Error("There is no connection, so that was not sent.");
    const sent = body instanceof FormData ? body : JSON.stringify({ ticket: this.ticket, ...body });
    const response = await fetch(name, { method: "POST", body: sent, signal: AbortSignal.timeout(patience_ms) })
      .catch(() => { throw new Error("The robot did not answer."); });
    if (!response.ok) throw new Error(await response.text());
    return response;
  },
};

// Shows what `work` returns, or why it failed.
async function reporting(target, work) {
  try {
    const text = await work();
    target.classList.remove("failed");
    target.textContent = text ?? "";
  } catch (error) {
    target.classList.add("failed");
    target.textContent = error.message;
  }
}

addEventListener("DOMContentLoaded", () => link.open());

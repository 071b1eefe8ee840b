// Hands the browser's microphone to the page, in blocks of about 50 ms.
"use strict";

const QUANTUM = 128;

registerProcessor("capture", class extends AudioWorkletProcessor {
  samples = new Float32Array(QUANTUM * Math.round(sampleRate / 20 / QUANTUM));
  filled = 0;

  process([[channel]]) {
    if (!channel) return true;
    this.samples.set(channel, this.filled);
    this.filled = (this.filled + channel.length) % this.samples.length;
    if (!this.filled) this.port.postMessage({ samples: this.samples, time_s: currentTime });
    return true;
  }
});

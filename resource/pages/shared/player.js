// Plays any stretch of the audio, at a level that can be heard.
"use strict";

class Player {
  // `load(start_s, end_s)` gives that stretch's pieces. Each has a `start_s`, an audio file's `bytes`, and a `gain`.
  constructor(load) {
    this.load = load;
    this.onTime = () => {};
    this.onFault = () => {};
    this.turn = 0;
    this.sources = [];
  }

  get playing() {
    return this.sources.length > 0;
  }

  async play(start_s, end_s) {
    this.stop();
    const turn = this.turn;
    try {
      this.context ??= new AudioContext();
      this.context.resume();
      const pieces = await this.load(start_s, end_s);
      if (!pieces.length) throw new Error("this stretch of the audio was not kept");
      const buffers = await Promise.all(pieces.map(piece => this.context.decodeAudioData(piece.bytes)));
      if (turn === this.turn) this.begin(pieces.map((piece, number) => ({ ...piece, buffer: buffers[number] })), start_s, end_s);
    } catch (error) {
      this.onFault(`Cannot play it: ${error.message}`);
    }
  }

  stop() {
    this.turn += 1;
    for (const source of this.sources.splice(0)) source.stop();
    this.onFault("");
    this.onTime(null);
  }

  begin(pieces, start_s, end_s) {
    const { context, turn } = this;
    const zero_s = context.currentTime + 0.03 - start_s;
    const within = piece => [start_s, end_s].map(time_s => clamp(time_s - piece.start_s, 0, piece.buffer.duration));
    const peak = Math.max(1e-3, ...pieces.map(piece => {
      const samples = piece.buffer.getChannelData(0).subarray(...within(piece).map(time_s => time_s * piece.buffer.sampleRate));
      return piece.gain * samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
    }));
    for (const piece of pieces) {
      const [from_s, to_s] = within(piece);
      const source = new AudioBufferSourceNode(context, { buffer: piece.buffer });
      source.connect(new GainNode(context, { gain: 0.7 * piece.gain / peak })).connect(context.destination);
      source.start(zero_s + piece.start_s + from_s, from_s, to_s - from_s);
      this.sources.push(source);
    }
    const follow = () => {
      if (turn !== this.turn) return;
      if (context.currentTime - zero_s >= end_s) return this.stop();
      this.onTime(Math.max(start_s, context.currentTime - zero_s));
      requestAnimationFrame(follow);
    };
    follow();
  }
}

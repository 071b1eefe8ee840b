// Lanes against time, which zoom, pan and play. The lanes are one stop for the Tab key.
"use strict";

const RULER_PX = 18;
const SHORTEST_VIEW_S = 1;
const LONGEST_PLAY_S = 120;
const CONTEXT_S = 0.3;
const TICKS_S = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600];
const TONES = { right: "good", obeyed: "good", missed: "warn", refused: "held", false: "bad", confused: "both" };

class Timeline {
  // A lane has a `name` and a `height`, and either `paint(pen, timeline, height)` or `marks`: "said", "heard" or "other".
  constructor(parent, { lanes, verdicts, player, onChoose, onTime = () => {}, follows = false }) {
    Object.assign(this, { lanes, player, onChoose, follows, cards: [], first_s: 0, last_s: 1, start_s: 0, span_s: 1 });
    this.canvas = element("canvas");
    this.canvas.style.height = `${lanes.reduce((sum, lane) => sum + lane.height, RULER_PX)}px`;
    this.marks = new Map();
    this.playhead = element("div", { className: "playhead", hidden: true });
    this.surface = element("div", { className: "lanes", tabIndex: 0, role: "application" }, this.canvas, this.playhead);
    this.surface.ariaLabel = "Timeline. The arrows choose a sound, plus and minus zoom, and the space bar plays.";
    this.overview = element("canvas", { className: "overview", hidden: follows });
    this.playButton = element("button", { onclick: () => this.togglePlay() }, "▶ Play view");
    const fault = element("p", { className: "note", role: "alert" });
    const zoomButton = (sign, ariaLabel, factor) => element("button", { ariaLabel, onclick: () => this.zoom(factor) }, sign);
    const said = lanes.some(lane => lane.marks === "said") && element("span", { className: "said" }, "┆“said”┆");
    parent.classList.add("timeline");
    parent.append(
      element("div", { className: "row" }, element("h2", {}, "Timeline"), this.playButton,
        zoomButton("−", "Zoom out", 2), zoomButton("+", "Zoom in", 0.5),
        element("button", { onclick: () => this.show(this.first_s, this.last_s - this.first_s) }, "All")),
      this.surface, this.overview,
      element("div", { className: "row legend" }, said, ...verdicts.map(verdictBadge)), fault);
    player.onFault = text => setText(fault, text);
    player.onTime = time_s => {
      this.playhead.hidden = time_s === null;
      this.playhead.style.left = `${this.x(time_s)}px`;
      setText(this.playButton, time_s === null ? "▶ Play view" : "■ Silence");
      if (time_s !== null) onTime(time_s);
    };
    this.listen();
    new ResizeObserver(() => {
      this.width = this.surface.clientWidth;
      this.draw();
    }).observe(this.surface);
  }

  x(time_s) {
    return (time_s - this.start_s) / this.span_s * this.width;
  }

  // A live view that was at the end stays there.
  extend(first_s, last_s) {
    const atEnd = this.follows && this.start_s + this.span_s >= this.last_s - 0.01;
    Object.assign(this, { first_s, last_s });
    this.show(atEnd ? last_s - this.span_s : this.start_s, this.span_s);
  }

  show(start_s, span_s) {
    this.span_s = Math.min(Math.max(span_s, SHORTEST_VIEW_S), this.last_s - this.first_s);
    this.start_s = clamp(start_s, this.first_s, this.last_s - this.span_s);
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      this.draw();
    });
  }

  zoom(factor, share = this.focusShare()) {
    const span_s = Math.max(this.span_s * factor, SHORTEST_VIEW_S);
    this.show(this.start_s + share * (this.span_s - span_s), span_s);
  }

  focusShare() {
    const share = this.chosen ? this.x(this.chosen.start_s) / this.width : -1;
    return share >= 0 && share <= 1 ? share : this.follows ? 1 : 0.5;
  }

  choose(card, span_s = this.span_s) {
    this.chosen = card;
    const inView = span_s === this.span_s && card.start_s >= this.start_s && card.end_s <= this.start_s + span_s;
    this.show(inView ? this.start_s : (card.start_s + card.end_s - span_s) / 2, span_s);
    this.onChoose(card);
  }

  step(direction, cards = this.cards, span_s = this.span_s) {
    const at = this.cards.indexOf(this.chosen);
    const beyond = cards.filter(card => (this.cards.indexOf(card) - at) * direction > 0);
    const next = (beyond.length ? beyond : cards).at(direction > 0 ? 0 : -1);
    if (next) this.choose(next, span_s);
  }

  playCard(card) {
    const spans = [card, card.said ?? card];
    const start_s = Math.min(...spans.map(span => span.start_s)) - CONTEXT_S;
    this.play(start_s, Math.max(...spans.map(span => span.end_s)) + CONTEXT_S);
  }

  play(start_s, end_s) {
    this.player.play(Math.max(start_s, 0), Math.min(end_s, start_s + LONGEST_PLAY_S, this.last_s));
  }

  togglePlay(card) {
    if (this.player.playing) this.player.stop();
    else if (card) this.playCard(card);
    else this.play(this.start_s, this.start_s + this.span_s);
  }

  listen() {
    const { surface, overview } = this;
    const share = (event, target) => (event.clientX - target.getBoundingClientRect().left) / this.width;
    const keys = {
      ArrowRight: () => this.step(1),
      ArrowLeft: () => this.step(-1),
      "+": () => this.zoom(0.5),
      "=": () => this.zoom(0.5),
      "-": () => this.zoom(2),
      " ": () => this.togglePlay(this.chosen),
    };
    surface.onkeydown = event => {
      if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      keys[event.key]();
    };
    surface.addEventListener("wheel", event => {
      if (event.ctrlKey) this.zoom(Math.exp(clamp(event.deltaY, -30, 30) / 100), share(event, surface));
      else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.show(this.start_s + event.deltaX / this.width * this.span_s, this.span_s);
      else return;
      event.preventDefault();
    }, { passive: false });
    surface.onpointerdown = event => { this.grip = { share: share(event, surface), start_s: this.start_s }; };
    surface.onpointermove = event => {
      const moved = event.buttons && this.grip ? share(event, surface) - this.grip.share : 0;
      if (Math.abs(moved) * this.width < 4) return;
      surface.setPointerCapture(event.pointerId);
      this.show(this.grip.start_s - moved * this.span_s, this.span_s);
    };
    overview.onpointerdown = overview.onpointermove = event => {
      const time_s = this.first_s + share(event, overview) * (this.last_s - this.first_s);
      if (event.buttons) this.show(time_s - this.span_s / 2, this.span_s);
    };
  }

  draw() {
    if (!this.width) return;
    const pen = freshPen(this.canvas);
    const stale = new Set(this.marks.keys());
    const dim = colour("dim");
    const every_s = TICKS_S.find(tick_s => tick_s / this.span_s * this.width > 56) ?? TICKS_S.at(-1);
    pen.fillStyle = dim;
    for (let tick = Math.max(0, Math.ceil(this.start_s / every_s)); this.x(tick * every_s) < this.width; tick++) {
      pen.fillRect(this.x(tick * every_s), 4, 1, RULER_PX - 4);
      pen.fillText(`${+(tick * every_s).toFixed(1)} s`, this.x(tick * every_s) + 4, 13);
    }
    let top = RULER_PX;
    for (const lane of this.lanes) {
      pen.save();
      pen.translate(0, top);
      if (lane.marks) this.placeMarks(lane.marks, top + lane.height - 27, stale);
      else lane.paint(pen, this, lane.height);
      pen.fillStyle = colour("line");
      pen.fillRect(0, 0, this.width, 1);
      pen.fillStyle = "#0a0e12c0";
      pen.fillRect(0, 1, pen.measureText(lane.name).width + 8, 14);
      pen.fillStyle = dim;
      pen.fillText(lane.name, 4, 12);
      pen.restore();
      top += lane.height;
    }
    for (const span of stale) {
      this.marks.get(span).remove();
      this.marks.delete(span);
    }
    if (!this.follows) this.drawOverview();
  }

  // A name may run past its sound, as far as the next one that has a name.
  placeMarks(kind, top, stale) {
    const lane = card => ["refused", "unknown"].includes(card.verdict) ? "other" : "heard";
    const wasHeard = card => card.score !== undefined || card.verdict === "missed";
    const spanOf = card => kind === "said" ? card.said : wasHeard(card) && lane(card) === kind && card;
    const inView = span => span && this.x(span.end_s) > 0 && this.x(span.start_s) < this.width;
    let limit = this.width;
    for (const card of this.cards.filter(each => inView(spanOf(each))).sort((a, b) => b.start_s - a.start_s)) {
      const span = spanOf(card);
      const left = this.x(span.start_s);
      const width = Math.max(3, this.x(span.end_s) - left);
      const mark = this.marks.get(span) ?? this.newMark(card, span, kind);
      const wanted = 8 * mark.textContent.length + 4;
      const room = limit - left - 2 >= wanted ? wanted : MISTAKES.includes(card.verdict) && kind === "heard" ? 14 : 0;
      mark.firstChild.hidden = Math.max(Math.min(width, limit - left), room) < (kind === "said" ? wanted / 2 : 14);
      mark.firstChild.style.maxWidth = `${Math.max(14, limit - left)}px`;
      mark.classList.toggle("chosen", card === this.chosen);
      mark.style.cssText = `top: ${top}px; left: ${left}px; width: ${Math.max(width, room)}px; --span: ${width}px`;
      if (mark.textContent) limit = left;
      stale.delete(span);
    }
  }

  newMark(card, span, kind) {
    const heard = card.verdict === "unknown" ? card.heard : `${VERDICTS[card.verdict][0]} ${card.heard ?? ""}`;
    const text = kind === "said" ? quoted(span.text ?? "?") : heard;
    const className = kind === "said" ? "mark said" : `mark ${card.verdict}`;
    const mark = element("button", { className, tabIndex: -1, title: kind === "said" ? text : heardName(card) }, element("span", {}, text));
    mark.onclick = () => {
      this.choose(card);
      this.playCard(card);
      this.surface.focus({ preventScroll: true });
    };
    this.marks.set(span, mark);
    return this.surface.appendChild(mark);
  }

  drawOverview() {
    const pen = freshPen(this.overview);
    const x = time_s => (time_s - this.first_s) / (this.last_s - this.first_s) * this.width;
    pen.fillStyle = "#ffffff26";
    pen.fillRect(x(this.start_s), 0, Math.max(3, x(this.start_s + this.span_s) - x(this.start_s)), 22);
    pen.textAlign = "center";
    pen.font = "bold 13px system-ui, sans-serif";
    for (const card of this.cards.filter(each => TONES[each.verdict])) {
      pen.fillStyle = colour(TONES[card.verdict]);
      if (MISTAKES.includes(card.verdict)) pen.fillText(VERDICTS[card.verdict][0], clamp(x(card.start_s), 5, this.width - 5), 14);
      else pen.fillRect(x(card.start_s), 17, 2, 5);
    }
  }
}

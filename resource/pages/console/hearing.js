// What was heard and done, as a timeline and as cards.
"use strict";

const KEPT_S = 120;
const MOST_ENTRIES = 100;
const OUTCOMES = { done: "done", not_found: "not found", unsure: "not sure", timed_out: "timed out" };
const cardElements = new WeakMap();
let moments = [];

async function recording(start_s, end_s) {
  const response = await link.post("audio", { start_s, end_s });
  return { start_s: Number(response.headers.get("Start-S")), gain: 1, bytes: await response.arrayBuffer() };
}

const momentsIn = view => moments.filter(each => each.time_s > view.start_s && each.from_s < view.start_s + view.span_s);

function paintLevel(pen, view, height) {
  pen.fillStyle = colour("accent");
  for (const { from_s, time_s, level_db } of momentsIn(view)) {
    const bar = clamp(1 + level_db / 80, 0.02, 1) * (height - 4);
    pen.fillRect(view.x(from_s), height - bar, Math.max(1, view.x(time_s) - view.x(from_s) - 1), bar);
  }
}

function paintDirections(pen, view, height) {
  pen.fillStyle = colour("warn");
  for (const { time_s, azimuths_rad } of momentsIn(view)) {
    for (const azimuth_rad of azimuths_rad) pen.fillRect(view.x(time_s) - 3, (height - 3) * (0.5 - azimuth_rad / (2 * Math.PI)), 3, 3);
  }
  pen.fillStyle = colour("dim");
  ["left", "front", "right"].forEach((side, number) => pen.fillText(side, 68, (number + 1) * height / 4 + 4));
}

const timeline = new Timeline(byId("timeline"), {
  lanes: [
    { name: "Level", height: 44, paint: paintLevel },
    { name: "Obeyed", height: 43, marks: "heard" },
    { name: "Also heard", height: 43, marks: "other" },
    { name: "Direction", height: 60, paint: paintDirections },
  ],
  verdicts: ["obeyed", "refused", "unknown"],
  player: new Player(async (start_s, end_s) => [await recording(start_s, end_s)]),
  onChoose: card => { byId("feed").scrollTop = cardElements.get(card).offsetTop - byId("feed").offsetTop; },
  follows: true,
});
timeline.span_s = clamp(innerWidth / 45, 10, 30);

link.on("opened", () => {
  moments = [];
  timeline.cards = [];
  byId("feed").replaceChildren();
});

link.on("levels", levels => {
  if (!levels) return;
  const { time_s } = levels;
  const turned = source => source.world_rad - (link.state.yaw_rad ?? 0);
  const azimuths_rad = (link.state.sources ?? []).filter(source => source.sounding).map(turned).map(angle => Math.atan2(Math.sin(angle), Math.cos(angle)));
  const from_s = Math.max(moments.at(-1)?.time_s ?? 0, time_s - 0.5);
  moments = moments.filter(each => each.time_s > time_s - KEPT_S && each.time_s < time_s);
  moments.push({ from_s, time_s, level_db: Math.max(...levels.level_db), azimuths_rad });
  timeline.extend(time_s - KEPT_S, time_s);
});

function addToFeed(entry) {
  const feed = byId("feed");
  feed.prepend(entry);
  if (feed.children.length > MOST_ENTRIES) feed.lastChild.remove();
}

link.on("sound", card => {
  const actions = [
    element("button", { onclick: () => timeline.playCard(card) }, "▶ Play"),
    element("button", { onclick: () => teachFrom(card) }, "Use as an example"),
  ];
  cardElements.set(card, cardElement(card, { when: `${card.start_s.toFixed(1)} s`, actions }));
  timeline.cards = [...timeline.cards.slice(1 - MOST_ENTRIES), card];
  addToFeed(cardElements.get(card));
});

link.on("result", ({ command, outcome, reason }) => addToFeed(element("p", { className: "result" },
  outcome === "done" ? "✓ " : "✕ ", element("code", {}, command), ` ${OUTCOMES[outcome] ?? outcome}`, reason && `: ${reason}`)));

// Lays out a bag's `data`, which the page holds.

const CLOSE_UP_S = 20;
const mistakes = data.cards.filter(card => MISTAKES.includes(card.verdict));
const plan = data.journey.length ? new Plan(byId("plan")) : null;

const player = new Player(async (start_s, end_s) => data.pieces
  .filter(piece => piece.start_s < end_s && piece.end_s > start_s)
  .map(piece => ({ start_s: piece.start_s, gain: piece.peak, bytes: bytesIn(piece.mp3).buffer })));

function pictureLane(name, height, picture, scale) {
  const image = element("img", { src: picture.source, onload: () => timeline.draw() });
  const paint = (pen, view) => {
    pen.imageSmoothingQuality = "high";
    if (image.naturalWidth) pen.drawImage(image, view.x(0), 0, view.x(picture.duration_s) - view.x(0), height);
    pen.fillStyle = colour("ink");
    pen.textAlign = "right";
    scale.forEach((text, number) => pen.fillText(text, view.width - 4, 12 + number / (scale.length - 1) * (height - 16)));
    pen.textAlign = "left";
  };
  return { name, height, paint };
}

const labelled = data.cards.some(card => card.said || MISTAKES.includes(card.verdict));
const occurs = verdict => data.cards.some(card => card.verdict === verdict);
const timeline = new Timeline(byId("timeline"), {
  lanes: [
    pictureLane("Spectrogram", 104, data.spectrogram, ["8 kHz", "4", "0"]),
    labelled && { name: "Said", height: 43, marks: "said" },
    { name: "Heard", height: 43, marks: "heard" },
    { name: "Also heard", height: 43, marks: "other" },
    data.map && pictureLane("Sound map, in odom", 90, data.map, ["180°", "0°", "−180°"]),
  ].filter(lane => lane),
  verdicts: [...(labelled ? ["right", ...MISTAKES] : []), ...["obeyed", "refused"].filter(occurs), "unknown"],
  player,
  onChoose: showCard,
  onTime: time_s => showPath(time_s),
});

const rows = mistakes.map(card => element("button", { tabIndex: -1, onclick: () => timeline.choose(card, closeUp()) },
  verdictBadge(card.verdict), ` ${card.start_s.toFixed(1)} s `,
  card.said?.text && element("span", { className: "said" }, `${quoted(card.said.text)} said `),
  card.heard && `${quoted(card.heard)} heard`,
  element("span", { className: "dim" }, card.reason)));

function closeUp() {
  return Math.min(timeline.span_s, CLOSE_UP_S * clamp(innerWidth / 1000, 0.4, 1));
}

function showCard(card) {
  const play = card.cut && element("button", { onclick: () => timeline.playCard(card) }, "▶ Play it");
  const when = `${card.start_s.toFixed(2)} to ${card.end_s.toFixed(2)} s`;
  byId("detail").replaceChildren(cardElement(card, { when, actions: [play] }));
  const place = mistakes.indexOf(card);
  rows.forEach((row, number) => { row.ariaCurrent = number === place; });
  if (place >= 0) byId("mistakes").scrollTop = rows[place].offsetTop - 80;
  if (rows.length) setText(byId("count"), place < 0 ? `Mistakes: ${rows.length}` : `Mistake ${place + 1} of ${rows.length}`);
  showPath(card.start_s, card);
}

function showPath(time_s, card = null) {
  if (!plan) return;
  const reached = Math.max(1, data.journey.filter(pose => pose.time_s <= time_s).length);
  plan.setPath(data.journey.slice(0, reached), data.journey.slice(reached - 1), card);
  byId("plan-time").value = time_s;
  setText(byId("plan-title"), `The path at ${time_s.toFixed(1)} s, ${plan.width_m.toFixed(1)} m across`);
}

for (const [id, key, direction] of [["previous", "p", -1], ["next", "n", 1]]) {
  byId(id).disabled = !mistakes.length;
  byId(id).onclick = () => timeline.step(direction, mistakes, closeUp());
  addEventListener("keydown", event => {
    if (event.key === key && !(event.ctrlKey || event.metaKey || event.altKey)) byId(id).click();
  });
}
if (plan) {
  plan.setRoom(data.plan, data.journey);
  byId("plan-time").oninput = event => showPath(event.target.valueAsNumber);
  showPath(data.duration_s);
}
timeline.cards = data.cards;
timeline.span_s = data.duration_s;
timeline.extend(0, data.duration_s);
if (mistakes.length) {
  byId("mistakes").replaceChildren(...rows);
  timeline.choose(mistakes[0], closeUp());
}

// Gathers a lesson's examples, tries it on the robot, and keeps it.
"use strict";

const MOST_MB = 50;
const MOST_EXAMPLES = 30;
const LEARNING_MS = 600_000;
const HINTS = {
  word: "Type the word or phrase as its name. Examples are optional. A known name gains the examples.",
  sound: "Press Collect, and make the sound about five times, with a pause after each.",
  object: "Give about five pictures, from different sides, with the object in the middle.",
};
const form = byId("lesson");
const fields = form.elements;
const examples = new Map();

const isCollecting = () => byId("collect").ariaPressed === "true";

function addExample(file) {
  if (examples.size >= MOST_EXAMPLES) throw new Error(`The limit is ${MOST_EXAMPLES} examples.`);
  const chip = element("button", { type: "button", ariaLabel: `Remove ${file.name}` }, `${file.name} ✕`);
  chip.onclick = () => {
    examples.delete(chip);
    chip.remove();
  };
  examples.set(chip, file);
  byId("examples").append(chip);
}

function clearExamples() {
  for (const chip of examples.keys()) chip.click();
}

function addTake(card) {
  return reporting(byId("taught"), async () => {
    const { bytes } = await recording(card.start_s - CONTEXT_S, card.end_s + CONTEXT_S);
    addExample(new File([bytes], `take at ${card.start_s.toFixed(1)} s.wav`));
  });
}

function teachFrom(card) {
  if (fields.kind.value === "object") fields.kind.value = "sound";
  showKind();
  fields.name.focus();
  addTake(card);
}

function showKind() {
  const isObject = fields.kind.value === "object";
  if (isObject !== byId("collect").hidden) clearExamples();
  if (isObject) byId("collect").ariaPressed = false;
  byId("collect").hidden = byId("command-field").hidden = isObject;
  byId("snap").hidden = !isObject;
  byId("files").accept = isObject ? "image/*,.heic" : "audio/*";
  setText(byId("hint"), HINTS[fields.kind.value]);
}

async function ask(name, body = {}) {
  return (await link.post(name, body, { patience_ms: LEARNING_MS })).json();
}

form.onsubmit = async event => {
  event.preventDefault();
  const body = new FormData(form);
  for (const file of examples.values()) body.append("example", file);
  byId("collect").ariaPressed = false;
  byId("try").disabled = true;
  await reporting(byId("taught"), () => "Learning…");
  await reporting(byId("taught"), async () => {
    const size = [...examples.values()].reduce((sum, file) => sum + file.size, 0);
    if (size > MOST_MB * 1e6) throw new Error(`The examples are over the limit of ${MOST_MB} MB in all.`);
    const { report } = await ask("teach", body);
    clearExamples();
    return [...report, "The robot knows it now. Try it, and then Keep or Undo."].join("\n");
  });
  byId("try").disabled = false;
};

byId("keep").onclick = () => reporting(byId("taught"), async () => `Kept. Next time, start with --vocabulary ${(await ask("keep")).path}`);
byId("undo").onclick = () => reporting(byId("taught"), async () => await ask("undo") && "Undone.");
byId("collect").onclick = () => { byId("collect").ariaPressed = !isCollecting(); };
byId("choose").onclick = () => byId("files").click();
byId("files").onchange = ({ target }) => reporting(byId("taught"), () => {
  const files = [...target.files];
  target.value = "";
  files.forEach(addExample);
});
byId("snap").onclick = () => reporting(byId("taught"), () => {
  if (!link.state.camera) throw new Error("The camera has no picture.");
  addExample(new File([bytesIn(link.state.camera)], `picture ${examples.size + 1}.jpg`));
});
for (const radio of fields.kind) radio.onchange = showKind;

// The audio after a sound has to arrive first.
link.on("sound", card => isCollecting() && setTimeout(addTake, 1000 * CONTEXT_S, card));
link.on("opened", () => { byId("collect").ariaPressed = false; });
link.on("vocabulary", ({ sounds }) => byId("known").replaceChildren(...sounds.map(sound => element("option", { value: sound.label }))));
link.on("unkept", names => {
  byId("keep").disabled = byId("undo").disabled = !names.length;
  setText(byId("unkept"), names.length ? `Not kept yet: ${names.join(", ")}` : "");
});
setText(byId("limits"), `Up to ${MOST_EXAMPLES} examples, and ${MOST_MB} MB`);
showKind();

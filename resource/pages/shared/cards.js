// One sound, explained. Users' text only ever becomes text nodes.
"use strict";

const VERDICTS = {
  right: ["✓", "Right"],
  missed: ["○", "Missed"],
  false: ["✕", "False"],
  confused: ["≠", "Missed and false"],
  obeyed: ["→", "Obeyed"],
  refused: ["⊘", "Not obeyed"],
  unknown: ["·", "Other sound"],
};
const MISTAKES = ["missed", "false", "confused"];

const byId = id => document.getElementById(id);
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const quoted = text => `“${text}”`;
const colours = {};
const colour = name => colours[name] ??= getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

function bytesIn(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  return bytes;
}

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(child => child));
  return made;
}

// A live region reads out whatever is set, even if it has not changed.
function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

// Clears a canvas, and gives a pen that draws in CSS pixels.
function freshPen(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  pen.font = "11px system-ui, sans-serif";
  return pen;
}

const verdictBadge = verdict => element("span", { className: `verdict ${verdict}` }, VERDICTS[verdict].join(" "));
const heardName = card => card.heard ? quoted(card.heard) : card.score === undefined ? "Nothing heard" : "An unknown sound";

function cardElement(card, { when, actions = [] }) {
  const code = text => element("code", {}, text);
  const commands = list => (list ?? []).flatMap((command, number) => [number ? ", then " : "", code(command)]);
  const prose = text => text ? (text[0].toUpperCase() + text.slice(1)).split("`").map((part, number) => number % 2 ? code(part) : part) : [];
  const said = card.said?.text && element("span", { className: "said" }, quoted(card.said.text));
  const source = card.source ? `, source ${card.source}` : "";
  const nearest = (card.nearest ?? []).map(([label, score]) => `${label} ${score.toFixed(2)}`);
  const facts = {
    Said: said ? [said, card.said.commands.length ? ", which means " : "", ...commands(card.said.commands)] : [],
    Command: commands(card.commands),
    From: card.direction ? [card.direction + source] : [],
    Why: prose(card.reason),
    Score: card.label || nearest.length || (card.needed && MISTAKES.includes(card.verdict)) ? [gauge(card), `${card.score.toFixed(2)}, and ${card.needed.toFixed(2)} is needed`] : [],
    Nearest: nearest.length && card.verdict !== "obeyed" ? [nearest.join(", ")] : [],
    "To fix": prose(card.advice),
    "Cut out": card.cut ? [code(card.cut)] : [],
    Camera: card.frame ? [element("img", { src: card.frame, alt: "What the camera saw" })] : [],
  };
  const rows = Object.entries(facts).filter(([, parts]) => parts.length);
  return element("article", { className: `card ${card.verdict}` },
    element("header", { className: "row" }, verdictBadge(card.verdict), element("h3", {}, heardName(card)), element("time", {}, when)),
    element("dl", {}, ...rows.flatMap(([name, parts]) => [element("dt", {}, name), element("dd", {}, ...parts)])),
    element("div", { className: "row" }, ...actions));
}

function gauge(card) {
  const bar = element("i");
  const threshold = element("b");
  bar.style.width = `${100 * card.score}%`;
  threshold.style.left = `${100 * card.needed}%`;
  return element("span", { className: "gauge" }, bar, threshold);
}

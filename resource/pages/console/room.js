// The simulated room, whose talker and television can be moved.
"use strict";

const STEP_M = 0.25;
const MOST_PATH_POINTS = 1000;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const plan = new Plan(byId("plan"), 1);
let path = [];
let voices = [];

link.on("opened", () => { path = []; });

link.on("pose", pose => {
  path = [...path.slice(-MOST_PATH_POINTS), pose];
  plan.setPath(path);
});

link.on("plan", room => {
  const focused = voices.findIndex(voice => voice.mark === document.activeElement);
  byId("room").hidden = false;
  voices = plan.setRoom(room, [{ x_m: 0, y_m: 0 }]);
  voices.forEach(makeMovable);
  voices[focused]?.mark.focus({ preventScroll: true });
});

function makeMovable({ mark, pose, text, other }) {
  // The mark goes back, until the simulator says where the voice now is.
  const move = place => {
    mark.setAttribute("transform", Plan.placed(pose, false));
    reporting(byId("answer"), async () => void await link.post("move", { ...place, other }));
  };
  const under = event => {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(plan.svg.getScreenCTM().inverse());
    return { x_m: point.x / 100, y_m: -point.y / 100 };
  };
  Object.assign(mark, { tabIndex: 0, role: "application", ariaLabel: `The ${text}. The arrow keys move it.` });
  mark.onpointerdown = event => mark.setPointerCapture(event.pointerId);
  mark.onpointermove = event => {
    if (mark.hasPointerCapture(event.pointerId)) mark.setAttribute("transform", Plan.placed(under(event), false));
  };
  mark.onpointerup = event => move(under(event));
  mark.onkeydown = event => {
    const [right, up] = ARROWS[event.key] ?? [];
    if (right === undefined) return;
    event.preventDefault();
    move({ x_m: pose.x_m + STEP_M * right, y_m: pose.y_m + STEP_M * up });
  };
}

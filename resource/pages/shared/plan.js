// The room from above: x to the right and y up, in metres.
"use strict";

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

class Plan {
  constructor(svg, aspect = 4 / 3) {
    this.aspect = aspect;
    this.svg = svg;
    this.room = shape("g", {});
    this.later = shape("polyline", { class: "later" });
    this.earlier = shape("polyline", {});
    this.bearing = shape("line", { x1: 0, y1: 0 });
    this.arrow = shape("path", { class: "robot" });
    this.robot = shape("g", {}, this.bearing, this.arrow);
    svg.append(this.room, this.later, this.earlier, this.robot);
  }

  // SVG draws tiny text badly, so its unit is the centimetre.
  static placed(pose, turned = true) {
    return `translate(${100 * pose.x_m} ${-100 * pose.y_m}) rotate(${turned ? -pose.yaw_rad * 180 / Math.PI : 0})`;
  }

  // Frames the room and the `places`. Gives the talker's and the other sounds' marks.
  setRoom(plan, places = []) {
    const { size_m, things = [], talker, others = [] } = plan ?? {};
    const corners = size_m ? [-0.5, 0.5].map(side => ({ x_m: side * size_m[0], y_m: side * size_m[1] })) : [];
    const all = [...places, ...corners, ...things.map(thing => thing.pose), ...others, ...(talker ? [talker] : [])];
    const range = values => [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
    const [left, right] = range(all.map(place => 100 * place.x_m));
    const [top, bottom] = range(all.map(place => -100 * place.y_m));
    const width = 1.22 * Math.max(right - left, (bottom - top) * this.aspect, 150);
    const height = width / this.aspect;
    this.width_m = width / 100;
    this.svg.setAttribute("viewBox", [(left + right - width) / 2, (top + bottom - height) / 2, width, height]);
    const unit = height / 24;
    const box = (size, attributes) => shape("rect", { x: -50 * size[0], y: -50 * size[1], width: 100 * size[0], height: 100 * size[1], ...attributes });
    const name = (text, attributes) => shape("text", { y: -1.1 * unit, "font-size": 1.05 * unit, ...attributes }, text);
    const voice = (pose, text, other) => ({
      pose, text, other,
      mark: shape("g", { class: "voice", transform: Plan.placed(pose, false) }, shape("circle", { r: 0.7 * unit }), name(text)),
    });
    const voices = others.map((pose, number) => voice(pose, number ? `sound ${number + 1}` : "television", number));
    if (talker) voices.unshift(voice(talker, "talker", null));
    this.room.replaceChildren(
      ...(size_m ? [box(size_m, { class: "walls" })] : []),
      ...things.map(thing => box(thing.size_m, { class: thing.name ? "target" : "thing", rx: 2, transform: Plan.placed(thing.pose) })),
      ...things.filter(thing => thing.name).map(thing => name(thing.name, { y: -50 * Math.max(...thing.size_m) - 0.5 * unit, transform: Plan.placed(thing.pose, false) })),
      ...voices.map(each => each.mark));
    const size = Math.max(12, 0.7 * unit);
    this.arrow.setAttribute("d", `M${size} 0L${-size} ${-0.8 * size}L${-0.5 * size} 0L${-size} ${0.8 * size}Z`);
    return voices;
  }

  // The robot is at the end of `earlier`. A card's bearing is drawn from there.
  setPath(earlier, later = [], card = null) {
    const points = path => path.map(pose => `${100 * pose.x_m},${-100 * pose.y_m}`).join(" ");
    this.earlier.setAttribute("points", points(earlier));
    this.later.setAttribute("points", points(later));
    this.robot.setAttribute("transform", Plan.placed(earlier.at(-1)));
    const azimuth_rad = (card?.azimuth_deg ?? 0) * Math.PI / 180;
    const length = card?.direction ? 30 * this.width_m : 0;
    this.bearing.setAttribute("class", `bearing ${card?.verdict}`);
    this.bearing.setAttribute("x2", length * Math.cos(azimuth_rad));
    this.bearing.setAttribute("y2", -length * Math.sin(azimuth_rad));
  }
}

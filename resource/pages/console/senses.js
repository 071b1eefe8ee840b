// The microphones' levels, what lies round the robot, and the camera.
"use strict";

const RADAR_REACH_CM = 300;

link.on("levels", levels => {
  const channels = levels?.level_db ?? [];
  const rows = byId("levels");
  if (rows.children.length !== 3 * channels.length) {
    rows.replaceChildren(...channels.flatMap((_, number) => [
      element("span", {}, `Mic ${number + 1}`),
      element("meter", { min: -80, max: 0, high: -3, optimum: -40, ariaLabel: `Microphone ${number + 1}` }),
      element("span")]));
  }
  channels.forEach((level_db, number) => {
    rows.children[3 * number + 1].value = level_db;
    setText(rows.children[3 * number + 2], levels.clipped_percent[number] ? "clipped" : level_db < -130 ? "silent" : `${level_db} dB`);
  });
});

function drawRadar() {
  const { map, sources, scan, yaw_rad = 0 } = link.state;
  const canvas = byId("radar");
  const pen = freshPen(canvas);
  const radius = Math.max(1, Math.min(canvas.clientWidth, canvas.clientHeight) / 2 - 14);
  // Forward is up, and left is left.
  const at = (azimuth_rad, share) => [-Math.sin(azimuth_rad) * share * radius, -Math.cos(azimuth_rad) * share * radius];
  const trace = points => {
    pen.beginPath();
    for (const point of points) pen.lineTo(...point);
  };
  const disc = (centre, size) => {
    pen.beginPath();
    pen.arc(...centre, size, 0, 2 * Math.PI);
  };
  pen.translate(canvas.clientWidth / 2, canvas.clientHeight / 2);
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.fillStyle = colour("well");
  pen.strokeStyle = colour("line");
  for (const metres of [3, 2, 1]) {
    disc([0, 0], metres * 100 / RADAR_REACH_CM * radius);
    pen.fill();
    pen.stroke();
  }
  pen.fillStyle = colour("dim");
  pen.fillText("front", 0, -radius - 7);
  if (scan) for (const metres of [1, 2]) pen.fillText(`${metres} m`, ...at(Math.PI, metres * 100 / RADAR_REACH_CM));
  for (const [x_cm, y_cm] of scan ?? []) {
    const scale = radius / RADAR_REACH_CM;
    if (Math.hypot(x_cm, y_cm) < RADAR_REACH_CM) pen.fillRect(-y_cm * scale - 1, -x_cm * scale - 1, 2, 2);
  }
  if (map) {
    trace(map.map((strength, number) => at(2 * Math.PI * number / map.length - yaw_rad, 0.14 + 0.0086 * strength)));
    pen.closePath();
    pen.strokeStyle = colour("warn");
    pen.fillStyle = `${colour("warn")}44`;
    pen.fill();
    pen.stroke();
  }
  for (const source of sources ?? []) {
    const centre = at(source.world_rad - yaw_rad, 1);
    disc(centre, 11);
    pen.fillStyle = colour(source.sounding ? "ink" : "well");
    pen.strokeStyle = colour("ink");
    pen.fill();
    pen.stroke();
    pen.fillStyle = colour(source.sounding ? "well" : "ink");
    pen.fillText(source.id, ...centre);
  }
  trace([[0, -10], [8, 9], [0, 4], [-8, 9]]);
  pen.fillStyle = colour("accent");
  pen.fill();
}

let radarFrame = 0;
link.on("map sources scan yaw_rad opened", () => {
  cancelAnimationFrame(radarFrame);
  radarFrame = requestAnimationFrame(drawRadar);
});

link.on("robot", robot => { byId("camera-title").hidden = byId("picture").hidden = !robot.camera; });

// Drawn, not given to an <img>, as a browser caches every picture that has an address.
link.on("camera", async jpeg => {
  const canvas = byId("camera");
  canvas.hidden = !jpeg;
  if (!jpeg) return;
  const picture = await createImageBitmap(new Blob([bytesIn(jpeg)]));
  if (canvas.width !== picture.width || canvas.height !== picture.height) Object.assign(canvas, { width: picture.width, height: picture.height });
  canvas.getContext("2d").drawImage(picture, 0, 0);
  picture.close();
});

link.on("found", found => byId("found").replaceChildren(...(found ?? []).map(({ name, score, box: [left, top, right, bottom] }) => {
  const box = element("div", {}, element("span", {}, `${name} ${score.toFixed(2)}`));
  box.style.inset = [top, 1 - right, 1 - bottom, left].map(share => `${100 * share}%`).join(" ");
  return box;
})));

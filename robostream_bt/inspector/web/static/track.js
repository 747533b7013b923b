// Draws the timeline: a bar for each step, a mark for each event above them, and the time below.

import { clock } from "./dom.js";
import { tone } from "./story.js";

const [MARKS, BARS, BAR_HEIGHT, AXIS] = [5, 12, 17, 42]; // px from the top
const TICK_ROOM = 90; // px
const PERIODS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200]; // s

export function drawTrack(canvas, story, duration) {
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const [pen, style] = [canvas.getContext("2d"), getComputedStyle(canvas)];
  const use = (color) => (pen.fillStyle = style.getPropertyValue(`--${color}`));
  const x = (time) => (time / (duration || 1)) * width;
  const bar = (left, top, across, down, radius) => {
    pen.beginPath();
    pen.roundRect(left, top, across, down, radius);
    pen.fill();
  };
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `10.5px ${style.fontFamily}`;
  use("well");
  bar(0, BARS, width, BAR_HEIGHT, 4);

  // What went wrong is drawn last, so that a long run's many good steps cannot cover it.
  const steps = story.directives.filter(({ type }) => type === "step");
  for (const color of ["live", "good", "odd", "bad"]) {
    for (const step of steps.filter(({ end }) => (end ? tone(end) : "live") === color)) {
      const [left, across] = [x(step.time), x(step.end?.time ?? duration) - x(step.time)];
      use(across > 6 || color === "good" ? `${color}-bar` : color);
      bar(left, BARS, Math.max(across > 6 ? across - 2 : across, 1.5), BAR_HEIGHT, across > 6 ? 4 : 0);
      const label = [`${step.number}  ${step.directive}`, `${step.number}`].find(
        (text) => across > 14 && pen.measureText(text).width < across - 12,
      );
      use("ink");
      if (label) pen.fillText(label, left + 6, BARS + 12);
    }
  }
  for (const color of ["plain", "good", "odd", "bad"]) {
    use(color === "plain" ? "faint" : color);
    const places = new Set(
      story.log.filter((entry) => tone(entry) === color).map(({ time }) => Math.round(x(time))),
    );
    const radius = color === "plain" ? 1.5 : 3;
    for (const place of places)
      bar(Math.min(Math.max(place, 3), width - 3) - radius, MARKS - radius, 2 * radius, 2 * radius, radius);
  }
  const least = (duration * TICK_ROOM) / width;
  const period = PERIODS.find((seconds) => seconds >= least) ?? 3600 * Math.ceil(least / 3600);
  use("muted");
  for (let time = 0; x(time) < width - 40; time += period) {
    pen.fillRect(x(time), AXIS - 10, 1, 4);
    pen.fillText(clock(time).slice(0, -2), x(time) + 4, AXIS);
  }
}

// Lets the user turn a drawing by dragging or with the arrow keys, and come nearer.

const PER_PIXEL = 0.008; // rad
const PER_KEY = 0.15; // rad
const SLIP = 5; // px that a click may move
const START = { turn: 0.25, elevation: 0.55, zoom: 1 }; // aside from the camera, so that a box shows two sides

const within = (low, value, high) => Math.min(Math.max(value, low), high);

/** Gives {turn, elevation, zoom}, which it keeps up to date. */
export function orbit(stage, { nearer, further, reset }, changed) {
  const view = { ...START };
  const move = (turn, rise, factor = 1) => {
    view.turn += turn;
    view.elevation = within(0.15, view.elevation + rise, Math.PI / 2 - 0.01);
    view.zoom = within(0.2, view.zoom * factor, 8);
    changed();
  };
  let last = null;
  stage.onpointerdown = (event) => (last = event);
  stage.onpointermove = (event) => {
    if (!last || !event.buttons) return (last = null);
    const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
    if (!stage.hasPointerCapture(event.pointerId) && Math.hypot(right, down) < SLIP) return;
    stage.setPointerCapture(event.pointerId); // so that the drag ends in no click on an object
    last = event;
    move(-right * PER_PIXEL, down * PER_PIXEL);
  };
  stage.onkeydown = (event) => {
    const way = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!way) return;
    event.preventDefault();
    move(way[0] * PER_KEY, way[1] * PER_KEY);
  };
  nearer.onclick = () => move(0, 0, 1.3);
  further.onclick = () => move(0, 0, 1 / 1.3);
  reset.onclick = () => changed(Object.assign(view, START));
  return view;
}

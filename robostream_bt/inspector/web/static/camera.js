// A camera's picture with the masks that were found in it, or a glimpse taken during a motion; and the planned path.

import { request, requestJson } from "./api.js";
import { byId, changeDetector, clock, fill, html, isPressed, onToggle, setText, svg } from "./dom.js";
import { drawMotion, extent } from "./motion.js";
import { bounds, corners, hull, intoFrame, pathOf } from "./solids.js";
import { objectAttributes, tags, tooltip } from "./tags.js";

const RETRY = 1000; // ms; a picture may be written later than its record
const ZOOM_MARGIN = 0.12; // of the picture's height
const NEAREST = 0.02; // m in front of the lens
const GONE = 410;
const UNUSED = "This camera has taken no frame yet. A run asks it only when it needs another view.";

export function cameraView(session) {
  const [stage, masks, zoom, choice] = ["camera", "masks", "zoom", "cameras"].map(byId);
  const [picture, overlay] = [svg("image", { preserveAspectRatio: "none" }), svg("g")];
  const [hasChanged, choiceChanged] = [changeDetector(), changeDetector()];
  let shown = {};
  let loading = false;
  fill(stage, picture, overlay);
  for (const button of [masks, zoom]) onToggle(button, () => session.changed());

  /** One at a time, so that scrubbing skips pictures and queues none. */
  async function load(key, view, glimpse) {
    loading = true;
    const next = { key, view, glimpse };
    try {
      const same = shown.found && shown.view.frame === view.frame && shown.view.labels && shown.story === session.story;
      const [response, found] = await Promise.all([
        request(glimpse?.picture ?? `${view.frame}/color.png`),
        same ? shown.found : requestJson(view.frame).catch((error) => (glimpse ? null : Promise.reject(error))),
      ]);
      const image = Object.assign(new Image(), { src: URL.createObjectURL(await response.blob()) });
      await image.decode();
      Object.assign(next, { image, found, story: session.story });
    } catch (error) {
      if (!error.status && error.name !== "EncodingError") return (loading = false); // keep the last picture
      next.problem = error.status ? `No picture: ${error.message}.` : "This picture is damaged.";
      next.retryAt = error.status === GONE ? Infinity : Date.now() + RETRY;
    }
    if (shown.image) URL.revokeObjectURL(shown.image.src);
    [shown, loading] = [next, false];
    update();
  }

  function offer(cameras, index) {
    const names = cameras.map(({ name }) => name);
    if (!choiceChanged(names, index)) return;
    const button = (name, at) =>
      html("button.quiet", { "aria-pressed": at === index, onclick: () => session.pick({ camera: at ? name : null }) }, name);
    fill(choice, names.length > 1 && names.map(button));
  }

  function update() {
    const { cameras, scene, motion } = session.moment;
    const index = Math.max(cameras.findIndex(({ name }) => name === session.camera), 0);
    const [view, glimpse] = [cameras[index], index ? null : session.moment.glimpse];
    offer(cameras, index);
    const key = view?.frame && `${(glimpse ?? view).time} ${glimpse?.picture ?? view.frame} ${Boolean(view.labels)}`;
    if (!key) shown = { problem: index ? UNUSED : "No frame yet." };
    else if (!loading && !session.trouble && (key !== shown.key || Date.now() > shown.retryAt)) load(key, view, glimpse);
    const size = [stage.clientWidth, stage.clientHeight];
    const drawn = [scene?.n, motion?.n, session.object, isPressed(masks), isPressed(zoom)];
    if (!hasChanged(shown.key, shown.problem, size, drawn)) return;
    const taken = shown.glimpse ?? shown.view;
    setText(
      byId("camera-note"),
      taken ? `${shown.glimpse ? "glimpse in motion" : "frame"} at ${clock(taken.time)}` : "",
    );
    setText(byId("camera-empty"), shown.problem ?? "");
    stage.classList.toggle("blank", !shown.image);
    fill(overlay);
    if (shown.image) draw(size, scene?.things ?? [], motion);
  }

  function draw(size, things, motion) {
    const { image, found, view, glimpse } = shown;
    const { width, height } = found?.camera ?? image;
    const toPixel = (point) => found && pixelOf(point, found.camera, view.pose ?? found.pose);
    const shapes = found && view.labels ? things.flatMap((thing) => outline(thing, found.outlines[view.labels[thing.id]], toPixel)) : [];
    const inPicture = (pixel) => pixel && pixel.every((value, axis) => value >= 0 && value <= [width, height][axis]);
    const points = [
      ...shapes.flatMap(({ rings }) => rings.flatMap(hull)),
      ...(motion ? extent(motion).map(toPixel).filter(inPicture) : []),
    ];
    const { scale, shift } = framing([width, height], size, isPressed(zoom) && points.length && bounds(points));
    const placed = { x: shift[0], y: shift[1], width: width * scale, height: height * scale, href: image.src };
    for (const [name, value] of Object.entries(placed)) picture.setAttribute(name, value);
    const onStage = (pixel) => pixel && pixel.map((value, axis) => value * scale + shift[axis]);
    // The masks are those of the last still frame.
    const masked = glimpse ? [] : shapes.filter(({ thing }) => isPressed(masks) || thing.id === motion?.object);
    for (const shape of masked) {
      shape.rings = shape.rings.map((ring) => ring.map(onStage));
      shape.points = shape.rings.flat();
    }
    const mask = ({ thing, rings }) =>
      svg("path.mask", { d: pathOf(rings), ...objectAttributes(session, thing) }, tooltip(thing));
    fill(
      overlay,
      masked.map(mask),
      motion && drawMotion(motion, (point) => onStage(toPixel(point))),
      tags(session, masked, bounds([[0, 0], size])),
    );
  }
  return update;
}

function pixelOf(point, { fx, fy, cx, cy }, pose) {
  const [x, y, z] = pose ? intoFrame(pose, point) : [0, 0, 0];
  return z < NEAREST ? null : [(fx * x) / z + cx + 0.5, (fy * y) / z + cy + 0.5];
}

/** An object's mask in pixels, or for a hidden one the place where memory has it. */
function outline(thing, rings, toPixel) {
  if (rings) return [{ thing, rings }];
  const pixels = thing.presence === "hidden" ? corners(thing).map(toPixel) : [null];
  return pixels.every(Boolean) ? [{ thing, rings: [hull(pixels)] }] : [];
}

/** The scale and shift that fit the whole picture on the stage, or fill the stage with the part in `box`. */
function framing(picture, stage, box) {
  const fit = (sides) => Math.min(stage[0] / sides[0], stage[1] / sides[1]);
  const margin = 2 * ZOOM_MARGIN * picture[1];
  const scale = Math.max(
    fit(picture),
    box ? fit([box.right - box.left + margin, box.bottom - box.top + margin]) : 0,
  );
  const shift = stage.map((side, axis) => {
    const spare = side - picture[axis] * scale;
    return spare >= 0 || !box ? spare / 2 : Math.min(0, Math.max(spare, side / 2 - box.middle[axis] * scale));
  });
  return { scale, shift };
}

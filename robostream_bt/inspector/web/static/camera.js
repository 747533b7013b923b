// The camera's picture with the masks that were found in it, or a glimpse taken during a motion.

import { request, requestJson } from "./api.js";
import { byId, changeDetector, clock, fill, isPressed, onToggle, setText, svg } from "./dom.js";
import { bounds, corners, hull, intoFrame, pathOf } from "./solids.js";
import { objectAttributes, tags, tooltip } from "./tags.js";

const RETRY = 1000; // ms; a picture may be written later than its record
const ZOOM_MARGIN = 0.12; // of the picture's height
const GONE = 410;

export function cameraView(session) {
  const [stage, masks, zoom] = ["camera", "masks", "zoom"].map(byId);
  const [picture, overlay] = [svg("image", { preserveAspectRatio: "none" }), svg("g")];
  const hasChanged = changeDetector();
  let shown = {};
  let loading = false;
  fill(stage, picture, overlay);
  for (const button of [masks, zoom]) onToggle(button, () => session.changed());

  /** One at a time, so that scrubbing skips pictures and queues none. */
  async function load(key, scene, glimpse) {
    loading = true;
    const next = { key, scene, glimpse };
    try {
      const found = shown.found && shown.scene.frame === scene.frame && shown.story === session.story;
      const [response, frame] = await Promise.all([
        request(glimpse?.picture ?? `${scene.frame}/color.png`),
        found
          ? shown.found
          : requestJson(scene.frame).catch((error) => (glimpse ? null : Promise.reject(error))),
      ]);
      const image = Object.assign(new Image(), { src: URL.createObjectURL(await response.blob()) });
      await image.decode();
      Object.assign(next, { image, found: frame, story: session.story });
    } catch (error) {
      if (!error.status && error.name !== "EncodingError") return (loading = false); // keep the last picture
      next.problem = error.status ? `No picture: ${error.message}.` : "This picture is damaged.";
      next.retryAt = error.status === GONE ? Infinity : Date.now() + RETRY;
    }
    if (shown.image) URL.revokeObjectURL(shown.image.src);
    [shown, loading] = [next, false];
    update();
  }

  function update() {
    const { scene, glimpse } = session.moment;
    const key = scene && `${(glimpse ?? scene).time} ${glimpse?.picture ?? scene.frame}`;
    if (!scene) shown = { problem: "No frame yet." };
    else if (!loading && !session.trouble && (key !== shown.key || Date.now() > shown.retryAt))
      load(key, scene, glimpse);
    const size = [stage.clientWidth, stage.clientHeight];
    if (!hasChanged(shown.key, shown.problem, size, session.object, isPressed(masks), isPressed(zoom)))
      return;
    const taken = shown.glimpse ?? shown.scene;
    setText(
      byId("camera-note"),
      taken ? `${shown.glimpse ? "glimpse in motion" : "frame"} at ${clock(taken.time)}` : "",
    );
    setText(byId("camera-empty"), shown.problem ?? "");
    stage.classList.toggle("blank", !shown.image);
    fill(overlay);
    if (shown.image) draw(size);
  }

  function draw(size) {
    const { image, found, scene, glimpse } = shown;
    const { width, height } = found?.camera ?? image;
    const shapes = found ? scene.things.flatMap((thing) => outline(thing, found, scene.camera)) : [];
    const points = shapes.flatMap(({ rings }) => rings.flatMap(hull));
    const { scale, shift } = framing(
      [width, height],
      size,
      isPressed(zoom) && points.length && bounds(points),
    );
    const placed = {
      x: shift[0],
      y: shift[1],
      width: width * scale,
      height: height * scale,
      href: image.src,
    };
    for (const [name, value] of Object.entries(placed)) picture.setAttribute(name, value);
    if (glimpse || !isPressed(masks)) return; // the masks are those of the last still frame
    for (const shape of shapes) {
      shape.rings = shape.rings.map((ring) =>
        ring.map((point) => point.map((value, axis) => value * scale + shift[axis])),
      );
      shape.points = shape.rings.flat();
    }
    const mask = ({ thing, rings }) =>
      svg("path.mask", { d: pathOf(rings), ...objectAttributes(session, thing) }, tooltip(thing));
    fill(overlay, shapes.map(mask), tags(session, shapes, bounds([[0, 0], size])));
  }
  return update;
}

/** An object's mask in pixels, or for a hidden one the place where memory has it. */
function outline(thing, { outlines, camera: { fx, fy, cx, cy } }, pose) {
  if (outlines[thing.label]) return [{ thing, rings: outlines[thing.label] }];
  const points = corners(thing).map((point) => intoFrame(pose, point));
  if (thing.presence !== "hidden" || points.some(([, , z]) => z <= 0)) return [];
  return [
    { thing, rings: [hull(points.map(([x, y, z]) => [(fx * x) / z + cx + 0.5, (fy * y) / z + cy + 0.5]))] },
  ];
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

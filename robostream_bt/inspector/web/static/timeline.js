// Moves every panel through the run. Nothing here reaches the robot.

import { byId, changeDetector, clock, fill, html, icon, isPressed, setText } from "./dom.js";
import { countUpTo } from "./story.js";
import { drawTrack } from "./track.js";

const PLAY_PERIOD = 100; // ms
const NUDGE = 0.25; // s

export function timelineView(session) {
  const [track, play, latest] = ["track", "play", "latest"].map(byId);
  const [trackChanged, clockChanged] = [changeDetector(), changeDetector()];
  let playing;

  const time = () => session.place?.time ?? session.moment.time;
  const seekTime = (seconds) => {
    session.seek(seconds < session.run.time ? { time: Math.max(seconds, 0) } : null);
    update();
  };
  const earlier = (entries) =>
    session.seek({ line: entries[countUpTo(entries, session.moment.tick_line - 1) - 1]?.line ?? 1 });
  const later = (entries) => {
    const entry = entries[countUpTo(entries, session.moment.line)];
    session.seek(entry ? { line: entry.line } : null);
  };

  function setPlaying(on) {
    clearInterval(playing);
    play.ariaPressed = on;
    fill(play, icon(on ? "pause" : "play"));
    if (!on) return;
    const [from, began] = [session.place ? time() : 0, performance.now()];
    seekTime(from);
    const ours = () => session.place?.time !== undefined; // until the end, or a click on an event
    playing = setInterval(
      () => (ours() ? seekTime(from + (performance.now() - began) / 1000) : setPlaying(false)),
      PLAY_PERIOD,
    );
  }

  /** A move by the user ends the playing. */
  const move = (action) => (event) => {
    if (!session.moment) return;
    setPlaying(false);
    action(event);
  };
  const drag = move(({ clientX }) => {
    const { left, width } = track.getBoundingClientRect();
    seekTime(((clientX - left) / width) * session.run.time);
  });
  track.onpointerdown = (event) => {
    track.setPointerCapture(event.pointerId);
    drag(event);
  };
  track.onpointermove = (event) => track.hasPointerCapture(event.pointerId) && drag(event);
  const keys = {
    ArrowLeft: move(({ shiftKey }) => (shiftKey ? seekTime(time() - NUDGE) : earlier(session.story.entries))),
    ArrowRight: move(({ shiftKey }) => (shiftKey ? seekTime(time() + NUDGE) : later(session.story.entries))),
    PageUp: move(() => earlier(session.story.directives)),
    PageDown: move(() => later(session.story.directives)),
    Home: move(() => seekTime(0)),
    End: move(() => session.seek(null)),
    " ": () => session.moment && setPlaying(!isPressed(play)),
  };
  track.onkeydown = (event) => {
    if (!keys[event.key] || event.altKey) return;
    event.preventDefault();
    keys[event.key](event);
  };
  byId("earlier").onclick = keys.ArrowLeft;
  byId("later").onclick = keys.ArrowRight;
  latest.onclick = keys.End;
  play.onclick = keys[" "];

  function update() {
    const { run, story, place } = session;
    const look = [track.clientWidth, devicePixelRatio, matchMedia("(prefers-color-scheme: dark)").matches];
    if (trackChanged(run.time, story.entries.length, look)) drawTrack(track.firstChild, story, run.time);
    track.style.setProperty("--share", run.time ? Math.min(time() / run.time, 1) : 1);
    Object.assign(track, {
      ariaValueMax: run.time,
      ariaValueNow: session.moment.time,
      ariaValueText: clock(time()),
    });
    if (clockChanged(time(), run.time))
      fill(byId("clock"), html("b", clock(time())), ` / ${clock(run.time)}`);
    setText(latest, session.isLive ? (place ? "Back to live" : "Live") : place ? "To the end" : "At the end");
    latest.classList.toggle("primary", Boolean(place));
    latest.ariaDisabled = !place;
  }
  return update;
}

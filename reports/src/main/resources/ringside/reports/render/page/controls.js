// What controls are made of, and mouse, pen, touch and keys as the gestures of charts and maps.

const LEAST_DRAG = 10;

/** `drag` gets the press and the latest event, and `drop` the same, or nothing if it broke off. */
function onPointer(surface, { point, leave, tap, drag, drop }) {
  let press;
  let isDrag = false;
  const end = (...ends) => {
    if (isDrag) drop(...ends);
    else if (press && ends.length) tap(press);
    [press, isDrag] = [null, false];
  };
  surface.addEventListener("pointerdown", (event) => {
    if (event.button || !event.isPrimary) return;
    press = event;
    if (event.pointerType !== "mouse") point(event);
  });
  surface.addEventListener("pointermove", (event) => {
    if (!press) return point(event);
    if (drag && !isDrag && Math.abs(event.clientX - press.clientX) >= LEAST_DRAG) {
      isDrag = true;
      surface.setPointerCapture(event.pointerId);
    }
    if (isDrag) drag(press, event);
  });
  surface.addEventListener("pointerup", (event) => end(press, event));
  surface.addEventListener("pointercancel", () => end());
  surface.addEventListener("pointerleave", (event) => {
    // A finger leaves whenever it lifts, and what it chose is to stay.
    if (event.pointerType !== "mouse") return;
    end();
    leave();
  });
}

/** Puts a picture in the order of Tab, with an action for each key. */
function onKeys(surface, label, actions) {
  Object.assign(surface, { tabIndex: 0, role: "application", ariaLabel: label });
  surface.addEventListener("keydown", (event) => {
    if (!actions[event.key] || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    actions[event.key]();
  });
}

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Fills a select with pairs of a text and a value. It keeps options that stay, as it may be open. */
function offer(select, options, chosen) {
  if (select.offered !== JSON.stringify(options)) {
    select.offered = JSON.stringify(options);
    select.replaceChildren(...options.map((option) => new Option(...option)));
  }
  select.value = chosen;
}

/** Series need not share their sizes, so a chosen one stands for the nearest. */
function nearestSize(points, bytes) {
  const distance = (point) => Math.abs(Math.log((point.bytes + 1) / (bytes + 1)));
  return points.reduce((best, point) => (distance(point) < distance(best) ? point : best));
}

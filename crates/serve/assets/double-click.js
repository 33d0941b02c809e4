// A double click counts once. Its second half would answer a question that its first had only just
// asked, or would press whatever had come under the pointer.

/** A finger's second tap has no count, and is known by its time and place. */
const [SOON_MS, NEAR_PIXELS] = [300, 12];

/** @returns {void} */
export function countDoubleClicksOnce() {
  let [last, isRepeat] = [{ timeStamp: -Infinity, x: 0, y: 0 }, false];
  /** @type {(event: PointerEvent) => void} */
  const notePress = ({ timeStamp, x, y }) => {
    const isNear = Math.hypot(x - last.x, y - last.y) < NEAR_PIXELS;
    isRepeat = isNear && timeStamp - last.timeStamp < SOON_MS;
    last = { timeStamp, x, y };
  };
  /** @type {(event: MouseEvent) => void} */
  const filter = (event) => {
    const { target, detail } = event;
    // A click by the keyboard has a count of 0.
    if (!(target instanceof Element) || !(detail > 1 || (detail === 1 && isRepeat))) return;
    if (!target.closest("button, .promotion") || target.closest("[data-repeats]")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("pointerdown", notePress, { capture: true });
  addEventListener("click", filter, { capture: true });
}

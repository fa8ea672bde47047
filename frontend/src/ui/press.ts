/** A release can go unreported, as under a context menu. */
const longestPressMs = 2000;

let press = Promise.resolve();
let release = () => {};

addEventListener("pointerdown", () => {
  release();
  press = new Promise((resolve) => {
    release = resolve;
    setTimeout(resolve, longestPressMs);
  });
});
addEventListener("pointerup", () => release());
addEventListener("pointercancel", () => release());

/** Waits for a click in progress: a row that moved between press and release would lose it. */
export const pressReleased = () => press;

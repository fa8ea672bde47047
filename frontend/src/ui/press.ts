import { notifyManager } from "@tanstack/react-query";

/** A release can go unreported, as under a context menu. */
const longestPressMs = 2000;

/** A tap's click comes a moment after its release. */
const clickLagMs = 50;

/** Draws no answer of the daemon's during a click: a button that moved between press and release would lose it. */
export function holdStillWhilePressed() {
  let press = Promise.resolve();
  let release = () => {};
  addEventListener("pointerdown", () => {
    release();
    press = new Promise((resolve) => {
      release = resolve;
      setTimeout(resolve, longestPressMs);
    });
  });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => setTimeout(release, clickLagMs));
  notifyManager.setScheduler((draw) => setTimeout(() => press.then(draw)));
}

const longestPressMs = 2000;

let press = Promise.resolve();

addEventListener(
  "pointerdown",
  () => {
    press = new Promise((release) => {
      const signal = AbortSignal.timeout(longestPressMs);
      signal.onabort = () => release();
      for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => release(), { signal });
    });
  },
  { capture: true },
);

/** Waits for a click in progress: a row that moved between press and release would lose it. */
export const pressReleased = () => press;

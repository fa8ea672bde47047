import type { Page } from "playwright-core";
import { expect } from "vitest";
import { hasFocus } from "./browser";

/** Runs in the page. `stop` is called after each Tab, and says whether the focus has come round. */
function watchFocus() {
  const controls = "a[href], button, input, select, textarea, summary, [tabindex='0']";
  const scope = document.querySelector("dialog[open]") ?? document.body;
  const shown = (selector: string) => [...scope.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  // The arrows move within a group of radio buttons, and Enter goes into the terminal.
  const stops = shown(controls).filter((each) => !each.matches(":disabled, [type=radio]:not(:checked), .xterm *"));
  const name = (element: Element) => element.outerHTML.slice(0, 160);
  const faults = shown(":not(.xterm *)")
    .filter((each) => getComputedStyle(each).cursor === "pointer" && !each.closest(`${controls}, label`))
    .map((each) => `only a mouse can use ${name(each)}`);
  const reached = new Set<Element>();
  let previous: Element | null = null;
  return {
    // A date's field has several stops, and so may a box that scrolls.
    most: stops.length * 2 + 20,
    stop() {
      const focused = document.activeElement;
      if (!focused || focused === document.body || focused === previous) return false;
      if (reached.has(focused)) return true;
      previous = focused;
      reached.add(focused);
      const { outlineStyle, outlineWidth } = getComputedStyle(focused);
      const { top, bottom, width } = focused.getBoundingClientRect();
      const inSight = width > 1 && bottom > 0 && top < innerHeight;
      if (outlineStyle === "none" || outlineWidth === "0px" || !inSight)
        faults.push(`no focus shows on ${name(focused)}`);
      return false;
    },
    faults: () => [
      ...faults,
      ...stops.filter((each) => each.isConnected && !reached.has(each)).map((each) => `Tab misses ${name(each)}`),
    ],
  };
}

async function tabRound(page: Page) {
  const watch = await page.evaluateHandle(watchFocus);
  for (let left = await watch.evaluate(({ most }) => most); left > 0; left--) {
    await page.keyboard.press("Tab");
    if (await watch.evaluate(({ stop }) => stop())) return watch.evaluate(({ faults }) => faults());
  }
  return ["the focus is trapped"];
}

/**
 * Tabs round the page, or round its open dialog. Every control must be reached, and show that it has the focus. A page
 * that changes during a round gets another.
 */
export const expectTabsRound = (page: Page, where: string) =>
  expect.poll(() => tabRound(page), { message: where }).toEqual([]);

/** Opens each kind of dialog that the view offers, tabs round it, and leaves it with Escape. */
export async function expectDialogsReturnFocus(page: Page, tried: Set<string>) {
  const dialog = page.getByRole("dialog");
  const openers = page.getByRole("button", { disabled: false }).filter({ hasText: /…$|^New / });
  for (const text of await openers.allTextContents()) {
    if (tried.has(text)) continue;
    tried.add(text);
    const opener = openers.filter({ hasText: text }).first();
    await opener.press("Enter");
    await dialog.waitFor();
    await dialog.locator(".loading").first().waitFor({ state: "detached" });
    await expectTabsRound(page, text);
    await page.keyboard.press("Escape");
    await dialog.waitFor({ state: "detached" });
    expect.soft(await hasFocus(opener), `the focus returns to ${text}`).toBe(true);
  }
}

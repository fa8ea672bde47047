import axe from "axe-core";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import { test as base, expect } from "vitest";
import { type Demo, startDemo } from "./demo";

export const wide = { width: 1440, height: 900 };
export const narrow = { width: 320, height: 640 };

type Fixtures = { browser: Browser; demo: Demo; page: Page };

/** Each file gets a browser, and each test its own demo and a page signed in to it. */
export const test = base.extend<Fixtures>({
  browser: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
    async ({}, use) => {
      // The whole of Chromium would spend a quarter of the tests' time on its own interface.
      const browser = await chromium.launch({
        executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium-headless-shell",
      });
      await use(browser);
      await browser.close();
    },
    { scope: "file" },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
  demo: async ({}, use) => {
    const demo = await startDemo();
    await use(demo);
    await demo.stop();
  },
  page: async ({ browser, demo }, use) => {
    const page = await browser.newPage({ viewport: wide });
    page.setDefaultTimeout(60_000);
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    await page.goto(await demo.belay("open", "--print"));
    await use(page);
    await page.close();
    expect(faults).toEqual([]);
  },
});

export const section = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

export const button = (within: Page | Locator, name: string | RegExp) => within.getByRole("button", { name });

export const tab = (page: Page, name: string) => page.getByRole("navigation").getByRole("link", { name }).first();

/** The row of a section that has this heading. */
export const row = (page: Page, sectionName: string, name: string) =>
  section(page, sectionName)
    .getByRole("listitem")
    .filter({ has: page.getByRole("heading", { name, exact: true }) });

export const screen = (page: Page) => page.locator(".xterm-rows");

/** Retries an assertion about an element's text. */
export const expectText = (locator: Locator) =>
  expect.poll(async () => (await locator.allInnerTexts()).join(" ").replace(/\s+/g, " "));

export const hasFocus = (locator: Locator) => locator.evaluate((element) => element === document.activeElement);

const scrollingSideways = (page: Page) =>
  page.evaluate(() =>
    [document.documentElement, ...document.querySelectorAll("dialog, [role=log]")]
      .filter((box) => box.scrollWidth > box.clientWidth)
      .map((box) => `${box.tagName} scrolls sideways`),
  );

/** Checks that long texts wrap, at both ends of the range of widths. */
export async function expectFits(page: Page) {
  for (const viewport of [narrow, wide]) {
    await page.setViewportSize(viewport);
    await expect.poll(() => scrollingSideways(page)).toEqual([]);
  }
}

/** Checks that too, and runs axe in both themes. views.test.ts does it for each view, so this is for their other states. */
export async function expectAccessible(page: Page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  for (const [colorScheme, viewport] of [
    ["dark", narrow],
    ["light", wide],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    const faults = await page.evaluate(async () => {
      const { violations } = await (window as unknown as { axe: typeof axe }).axe.run(
        // The colours on a terminal's screen are the client's.
        { exclude: [".xterm-rows"] },
        { resultTypes: ["violations"] },
      );
      return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    });
    faults.push(...(await scrollingSideways(page)));
    expect.soft(faults, `${page.url()}, ${colorScheme}, ${viewport.width} px`).toEqual([]);
  }
}

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type axe from "axe-core";
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";
import { test as base, expect } from "vitest";
import { type Demo, startDemo } from "./demo";

export const wide = { width: 1440, height: 900 };
export const narrow = { width: 320, height: 640 };

/** A zone in which it is about noon, so that no test runs into another day. */
function noonZone() {
  const hoursWest = new Date().getUTCHours() - 12;
  return `Etc/GMT${hoursWest < 0 ? "" : "+"}${hoursWest}`;
}

type Fixtures = {
  browser: Browser;
  /** False lets the demo play its hand-off. */
  idle: boolean;
  demo: Demo;
  /** Opens a page as another browser would, with cookies of its own. */
  newPage: (device?: BrowserContextOptions) => Promise<Page>;
  page: Page;
};

/** Each test gets its own demo, and a page that is signed in to it. */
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
    { scope: "worker" },
  ],
  idle: true,
  demo: async ({ idle }, use) => {
    const demo = await startDemo(idle);
    await use(demo);
    await demo.stop();
  },
  // It names the demo so that its pages close first, and none calls a port that has been given up.
  newPage: async ({ browser, demo: _, task }, use) => {
    const [pages, faults]: [Page[], string[]] = [[], []];
    await use(async (device) => {
      const page = await browser.newPage({ viewport: wide, timezoneId: noonZone(), ...device });
      pages.push(page);
      page.context().setDefaultTimeout(120_000);
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => {
        if (message.text().includes("Content Security Policy")) faults.push(message.text());
      });
      return page;
    });
    for (const page of pages) {
      if (task.result?.state === "fail") console.error(page.url(), await page.innerText("body").catch(String));
      await page.close();
    }
    expect(faults).toEqual([]);
  },
  page: async ({ newPage, demo }, use) => {
    const page = await newPage();
    await signIn(page, demo);
    await use(page);
  },
});

export const signIn = async (page: Page, demo: Demo) => page.goto(await demo.belay("open", "--print"));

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

/** Retries an assertion about something that starts a process each time it is read. */
export const expectSoon = <T>(read: () => Promise<T>) => expect.poll(read, { interval: 500 });

/** Retries an assertion about a plot's caption while the pointer is on it. A plot may move as the page loads. */
export const expectPointedAt = (plot: Locator) =>
  expect.poll(async () => {
    await plot.hover();
    return plot.locator("..").locator("figcaption").innerText();
  });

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

const axeSource = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

const axeFaults = (page: Page) =>
  page.evaluate(async () => {
    const { violations } = await (window as unknown as { axe: typeof axe }).axe.run(
      // The colours on a terminal's screen are the client's.
      { exclude: [".xterm-rows"] },
      { resultTypes: ["violations"], preload: false },
    );
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  });

/** Checks that too, and runs axe in both themes. views.test.ts does it for each view, so this is for their other states. */
export async function expectAccessible(page: Page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axeSource);
  for (const [colorScheme, viewport] of [
    ["dark", narrow],
    ["light", wide],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    // Axe reads a page in many steps, and is misled by one that changes between them.
    const faults = async () => [...(await axeFaults(page)), ...(await scrollingSideways(page))];
    await expect.poll(faults, { message: `${page.url()}, ${colorScheme}, ${viewport.width} px` }).toEqual([]);
  }
}

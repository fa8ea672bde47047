// For each sign-in link on standard input, prints how many milliseconds a new browser profile takes to paint /cards.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const { chromium } = createRequire(new URL("../../frontend/package.json", import.meta.url))("playwright-core");
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });

/** Runs in the page. The paint is over at the end of the first frame in which both lanes show cards. */
function watch() {
  window.painted = new Promise((resolve) => {
    new MutationObserver((_, observer) => {
      const lanes = [...document.querySelectorAll(".lanes > section")];
      if (lanes.filter((lane) => lane.querySelector(".card-row")).length < 2) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    }).observe(document, { childList: true, subtree: true });
  });
}

const signedIn = new Map();

async function signIn(link) {
  const page = await browser.newPage();
  await page.goto(link);
  await page.getByRole("navigation").first().waitFor();
  const state = await page.context().storageState();
  await page.close();
  return state;
}

try {
  for await (const link of createInterface({ input: process.stdin })) {
    if (!signedIn.has(link)) signedIn.set(link, await signIn(link));
    const page = await browser.newPage({ storageState: signedIn.get(link), viewport: { width: 1440, height: 900 } });
    await page.addInitScript(watch);
    await page.goto(new URL("/cards", link).href);
    const painted = await page.waitForFunction(() => window.painted);
    console.log(await painted.jsonValue());
    await page.close();
  }
} finally {
  await browser.close();
}

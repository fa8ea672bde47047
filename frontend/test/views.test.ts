import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { test as base, expectAccessible, expectSoon, expectText, hasFocus, row, section } from "./browser";
import { expectDialogsReturnFocus, expectTabsRound } from "./keyboard";

const test = base.extend({ idle: false });

// The list is read as text, since its components load only in a browser.
const list = readFileSync(new URL("../src/views/index.ts", import.meta.url), "utf8");
const views = [...list.matchAll(/\bpath: "([^"]+)"/g)].map(([, path]) => path as string);

const viewAt = (href: string) =>
  views.find((path) => new RegExp(`^${path.replace(/:\w+/g, "[^/?#]+")}([?#]|$)`).test(href));

async function loaded(page: Page) {
  await page.getByRole("heading", { level: 1 }).waitFor();
  await page.locator(".loading").first().waitFor({ state: "detached" });
}

test("every view passes axe in both themes, and works by keyboard alone", async ({ page, demo }) => {
  const main = page.getByRole("main");
  const [visited, dialogs] = [new Set<string>(), new Set<string>()];

  /** Checks the view that is open, and then each new one that it links to. */
  async function walk(view: string) {
    visited.add(view);
    await loaded(page);
    await expectAccessible(page);
    await expectTabsRound(page, view);
    await expectDialogsReturnFocus(page, dialogs);
    expect.soft(await page.locator("main :is(p, small)", { hasText: /`\w/ }).allInnerTexts(), view).toEqual([]);
    const hrefs = await page
      .getByRole("link")
      .evaluateAll((links) => links.map((link) => link.getAttribute("href") ?? ""));
    for (const href of hrefs) {
      const next = viewAt(href);
      if (!next || visited.has(next)) continue;
      await page.locator(`a[href="${href}"]:visible`).first().press("Enter");
      await expect.poll(() => hasFocus(main), { message: `the focus moves to ${next}` }).toBe(true);
      await walk(next);
      await page.goBack();
    }
  }

  await expectText(row(page, "Agents", "checkout")).toMatch(/Codex · leg 2.*Idle/);
  // Until then, no view links to a conversation.
  await expectSoon(() => demo.belay("history", "--json")).toContain("Add a checkout");
  await page.keyboard.press("Tab");
  expect(await hasFocus(page.getByRole("link", { name: "Skip to the content" }))).toBe(true);
  await page.keyboard.press("Enter");
  await expect.poll(() => hasFocus(main)).toBe(true);

  await walk("/");
  for (const view of views.filter((path) => !path.includes(":"))) {
    if (visited.has(view)) continue;
    await page.goto(demo.origin + view);
    await walk(view);
  }
  expect(
    views.filter((view) => !visited.has(view)),
    "the demo must have something that links to these",
  ).toEqual([]);

  await page.goto(`${demo.origin}/settings`);
  await page.getByRole("navigation", { name: "Sections" }).getByRole("link", { name: "Curator models" }).press("Enter");
  await expect.poll(() => hasFocus(section(page, "Curator models"))).toBe(true);
});

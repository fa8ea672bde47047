import type { Page } from "playwright-core";
import { expect } from "vitest";
import { button, expectAccessible, expectText, row, screen, section, test } from "./browser";
import type { Demo } from "./demo";

const task = "Add a checkout page";

async function startClaude(page: Page, demo: Demo) {
  await button(page, "New agent").click();
  await page.getByLabel("Task").fill(task);
  await page.getByRole("radio", { name: "Claude Code" }).check();
  await page.getByLabel("Folder").fill(demo.dir);
  await page.getByLabel("Name").fill("shop");
  await button(page, "Start agent").click();
  await page.waitForURL("**/agents/shop");
}

test("a wall moves the task to Codex, and the board says why and when Claude is back", async ({ page, demo }) => {
  const resetAt = Math.round(Date.now() / 1000) + 2.5 * 3600;
  await demo.steer("claude", { text: "The form is in place.", usedPercent: 80, resetAt });
  await demo.steer("codex", { text: "Carrying on with the checkout." });
  await startClaude(page, demo);
  await expectText(screen(page)).toContain("The form is in place.");

  await page.getByRole("link", { name: "Board" }).click();
  const claude = row(page, "Logins", "Claude Code");
  await expectText(claude).toMatch(/5h 80% used, resets in 2h 2\dm Runs out in about 3\dm at this pace/);
  await expectText(row(page, "Logins", "Codex")).toContain("5h No reading 7d No reading");

  await demo.steer("claude", { mode: "wall", resetAt });
  await row(page, "Agents", "shop").click();
  await expectText(screen(page)).toContain("The form is in place.");
  await screen(page).click({ force: true });
  await page.keyboard.type("Take discount codes too");
  await expectText(screen(page)).toContain("Take discount codes too");
  await page.keyboard.press("Enter");
  await expectText(screen(page)).toContain("Carrying on with the checkout.");

  const handoff = row(page, "Hand-offs", "Claude Code to Codex");
  await expectText(handoff).toMatch(/limit.*Claude Code is back in 2h \d+m\. Done/);
  await expectText(section(page, "Timeline")).toContain("Codex");
  await expectAccessible(page);

  await button(handoff, "View bundle").click();
  const bundle = await page.getByRole("textbox", { name: "Bundle" }).inputValue();
  expect(bundle).toContain(task);
  expect(bundle).toContain("Take discount codes too");
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await page.getByRole("link", { name: "1 needs you" }).click();
  await expectText(claude).toMatch(/Walled Back in 2h \d+m .*hit your .*limit/);
  expect(await claude.innerText()).not.toContain("at this pace");
  await expectText(row(page, "Agents", "shop")).toContain("Codex · leg 2");
  await expect.poll(() => page.title()).toBe("(1) Belay");
  await expectAccessible(page);

  const needsYou = section(page, "Needs you");
  expect(await needsYou.getByRole("link", { name: "Open shop" }).getAttribute("href")).toBe("/agents/shop");
  await button(needsYou, "Dismiss").click();
  await expectText(needsYou).toContain("Nothing needs you.");
  expect(JSON.parse(await demo.belay("attention", "--json"))).toEqual([]);
});

test("a hand-off waits for the turn's end, can be cancelled, and can be made now", async ({ page, demo }) => {
  await demo.steer("claude", { mode: "hang" });
  await demo.steer("codex", { text: "Carrying on with the checkout." });
  await startClaude(page, demo);
  await expect.poll(() => demo.agent("shop")).toMatchObject({ state: "working" });

  const dialog = page.getByRole("dialog");
  await button(page, "Hand off to…").click();
  await dialog.getByRole("radio", { name: /^Codex Belay's choice \S/, checked: true }).waitFor();
  await expectAccessible(page);
  await button(dialog, "Hand off to Codex").click();
  await expectText(section(page, "Hand-offs")).toContain("Waiting for a clean boundary");
  await button(page, "Cancel hand-off").click();
  await expectText(section(page, "Hand-offs")).toContain("Cancelled");
  expect(await demo.agent("shop")).toMatchObject({ client: "claude", state: "working" });

  await button(page, "Hand off to…").click();
  await dialog.getByRole("radio", { name: /^Now/ }).check();
  await button(dialog, "Hand off to Codex").click();
  await expectText(screen(page)).toContain("Carrying on with the checkout.");
  expect(await demo.agent("shop")).toMatchObject({ client: "codex", leg: 2 });
});

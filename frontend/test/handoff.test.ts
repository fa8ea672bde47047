import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { button, expectAccessible, expectSoon, expectText, row, screen, section, tab, test } from "./browser";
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

test("a wall moves the task to Codex, the board says why and until when, and one click goes back", async ({
  page,
  demo,
}) => {
  const resetAt = Math.round(Date.now() / 1000) + 2.5 * 3600;
  await demo.steer("claude", { text: "The form is in place.", usedPercent: 80, resetAt });
  await demo.steer("codex", { text: "Carrying on with the checkout." });
  await startClaude(page, demo);
  await expectText(screen(page)).toContain("The form is in place.");

  await tab(page, "Board").click();
  const claude = row(page, "Logins", "Claude Code");
  await expectText(claude).toMatch(/5h 80% used, resets in 2h [12]\dm Read (just now|\d+m ago) 7d 10% .*pace/);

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

  // The terminal goes first: the checks below resize the window, and Codex can crash if it is resized while it draws.
  await button(page, "Thread").click();
  await button(handoff, "View bundle").click();
  const bundle = await page.getByRole("textbox", { name: "Bundle" }).inputValue();
  expect(bundle).toContain(task);
  expect(bundle).toContain("Take discount codes too");
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await expectText(page.getByRole("log")).toMatch(
    /The form is in place\..*discount codes.*Carrying on with the checkout/,
  );
  await expectText(page.locator("[data-marker=hand-off]")).toContain("Codex");

  await page.getByRole("link", { name: "1 needs you" }).click();
  await expectText(claude).toMatch(/Walled Back in 2h \d+m .*hit your .*limit/);
  expect(await claude.innerText()).not.toContain("pace");
  await expectText(row(page, "Agents", "shop")).toContain("Codex · leg 2");
  await expect.poll(() => page.title()).toBe("(1) Belay");

  const needsYou = section(page, "Needs you");
  expect(await needsYou.getByRole("link", { name: "Open shop" }).getAttribute("href")).toBe("/agents/shop");
  await button(needsYou, "Dismiss").click();
  await expectText(needsYou).toContain("Nothing needs you.");
  expect(JSON.parse(await demo.belay("attention", "--json"))).toEqual([]);

  await demo.steer("claude", { text: "Back on the checkout." });
  await button(claude, "Try now").click();
  await button(row(page, "Agents", "shop"), "Go back to Claude Code").waitFor();
  await button(needsYou, /^Go back to Claude Code/).click();
  await expectText(row(page, "Agents", "shop")).toContain("Claude Code · leg 3");
});

test("a hand-off waits for the turn's end, can be cancelled, and can be made now, with the harness", async ({
  page,
  demo,
}) => {
  const source = join(demo.home, ".claude");
  await mkdir(source, { recursive: true });
  await writeFile(join(source, "settings.json"), JSON.stringify({ permissions: { allow: ["Read(~/<b>notes/**)"] } }));
  await writeFile(join(source, "CLAUDE.md"), "Be brief.\n");
  await demo.belay("harness", "enable", "--yes");
  await demo.steer("claude", { mode: "hang" });
  await demo.steer("codex", { text: "Carrying on with the checkout." });
  await startClaude(page, demo);
  await expectSoon(() => demo.agent("shop")).toMatchObject({ state: "working" });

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

  await tab(page, "Board").click();
  await button(row(page, "Agents", "shop"), "harness partial").click();
  await expectText(dialog).toMatch(
    /Source Claude Code.*rules synced 1 of 1.*Dropped.*<b>notes.*Trail.*codex.*partial/i,
  );
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await tab(page, "Settings").click();
  const harness = section(page, "Harness");
  await expectText(row(page, "Harness", "Codex")).toContain("harness partial");
  await button(harness, "Narrow to warn").click();
  await expectText(harness).toMatch(/Policy: warn.*belay harness policy sync/);
  await expectAccessible(page);
  await button(harness, "Turn off").click();
  await expectText(harness).toContain("belay harness enable");
});

test("an agent's own order picks a model, its wait counts down, and it can be restored", async ({ page, demo }) => {
  await demo.steer("claude", { text: "The form is in place." });
  await startClaude(page, demo);
  await expectText(screen(page)).toContain("The form is in place.");

  const dialog = page.getByRole("dialog");
  await button(page, "Edit order").click();
  for (const [index, model] of ["opus", "haiku"].entries()) {
    await button(dialog, "Add a rung").click();
    await dialog.getByLabel(`Login of rung ${index + 1}`).selectOption("Claude Code");
    await dialog.getByLabel(`Model of rung ${index + 1}`).fill(model);
  }
  await button(dialog, "Save order").click();
  await expectText(section(page, "Order")).toContain("claude/opus, then claude/haiku");

  await demo.steer("claude", { mode: "wall", resetAt: Math.round(Date.now() / 1000) + 9 * 60 });
  await button(page, "Hand off to…").click();
  await dialog.getByRole("radio", { name: /^Claude Code.*haiku/ }).check();
  expect(await dialog.getByRole("radio", { name: /^Claude Code/, checked: true }).count()).toBe(1);
  await button(dialog, /^Hand off to .*haiku/).click();
  await expectText(page.locator(".outlook")).toMatch(/Resumes in \dm/);
  await expectText(page.locator(".attention")).toMatch(/Resumes in \dm/);
  expect((await demo.agent("shop"))?.model).toContain("haiku");

  await demo.belay("end", "shop");
  await demo.steer("claude", { text: "Carrying on." });
  await button(page, "Restore shop").click();
  await expectText(section(page, "Terminal")).toMatch(/The form is in place\..* Live/);
});

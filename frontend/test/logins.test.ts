import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import {
  button,
  expectAccessible,
  expectFits,
  expectPointedAt,
  expectSoon,
  expectText,
  hasFocus,
  row,
  section,
  tab,
  test,
} from "./browser";

test("a login is added, offered, and removed, and readings are plotted", async ({ page, demo }) => {
  await tab(page, "Usage").click();
  await expectText(section(page, "Over time")).toContain("No readings in this period");
  await expectText(row(page, "Logins", "Claude Code")).toContain("Signed in");

  const dialog = page.getByRole("dialog");
  await button(page, "Add a login").click();
  await dialog.getByLabel("Name").fill("no good");
  await button(dialog, "Add login").click();
  await expectText(dialog.getByRole("alert")).toContain("cannot be a login's name");
  await dialog.getByLabel("Name").fill("work");
  await button(dialog, "Add login").click();
  const work = row(page, "Logins", "Claude Code (work)");
  await expectText(work).toContain("Not signed in Run belay login signin claude:work");

  await tab(page, "Board").click();
  await expectText(row(page, "Logins", "Claude Code")).toContain("No reading");
  await demo.steer("claude", { usedPercent: 42 });
  await button(page, "New agent").click();
  await dialog.getByLabel("Task").fill("Add a checkout page");
  await dialog.getByLabel("Folder").fill(demo.dir);
  const picker = dialog.getByLabel("Login");
  await picker.selectOption("claude:work");
  await picker.selectOption("claude:default");
  await button(dialog, "Start agent").click();
  await page.waitForURL("**/agents/*");

  await tab(page, "Usage").click();
  const plot = page.getByRole("figure").filter({ hasText: "5h" });
  await expectPointedAt(plot.getByRole("img", { name: "5h of Claude Code over time. Latest 42%, peak 42%" })).toContain(
    "42% at ",
  );
  await plot.getByText("Readings").click();
  await plot.getByRole("cell", { name: "42%" }).waitFor();

  await button(work, "Remove").click();
  await button(dialog, "Remove login").click();
  await work.waitFor({ state: "detached" });
});

test("the order is edited by keyboard, and settings are saved or refused, and audited", async ({ page, demo }) => {
  const setting = async (key: string) => JSON.parse(await demo.belay("config", "get", key, "--json"));
  await demo.belay("config", "set", "order", "claude/opus,gemini@walled-only,codex");
  await tab(page, "Settings").click();
  await page.getByLabel("Condition of rung 3").selectOption("below");
  await page.getByLabel("Percentage of rung 3").fill("70");
  await button(page, "Move rung 1 down").focus();
  for (const place of [2, 3, 3]) {
    await page.keyboard.press("Enter");
    expect(await hasFocus(button(page, `Move rung ${place} down`))).toBe(true);
  }

  const threshold = page.getByLabel("5h threshold", { exact: true });
  await threshold.fill("101");
  await demo.belay("login", "add", "claude", "work");
  const reserve = section(page, "Reserves").getByLabel("Claude Code (work)", { exact: true });
  await reserve.waitFor();
  await page.keyboard.press("Enter");
  await expectText(page.getByRole("alert")).toContain("from 0 to 100, not 101");
  await expectAccessible(page);

  await threshold.fill("off");
  await page.keyboard.press("Enter");
  await expect.poll(() => threshold.inputValue()).toBe("0");
  await reserve.fill("20");
  await page.keyboard.press("Enter");
  await page.getByLabel("Spend on metered logins").check();
  await button(page, "Save order").click();
  await expectSoon(() => setting("order")).toEqual(["gemini@walled-only", "codex@below:70", "claude/opus"]);
  await expectSoon(() => setting("logins.claude:work.reserve")).toBe(20);
  await expectSoon(() => setting("handoff.may_spend")).toBe(true);

  const dialog = page.getByRole("dialog");
  await button(page, "Add a target").click();
  await dialog.getByLabel("Name").fill("phone");
  await dialog.getByLabel("URL").fill("my-topic");
  await button(dialog, "Add target").click();
  await expectText(dialog.getByRole("alert")).toContain("must start with https://");
  await dialog.getByLabel("Type").selectOption("command");
  await dialog.getByLabel("Command line").fill("exit 7");
  await button(dialog, "Add target").click();
  const phone = row(page, "Away from the desk", "phone");
  await button(phone, "Test").click();
  await expectText(phone).toMatch(/Failed.*exited with code 7/);
  await button(phone, "Remove").click();
  await button(dialog, "Remove target").click();
  await phone.waitFor({ state: "detached" });

  await button(page, "Font licences").click();
  expect(
    (await page.getByLabel("Licences", { exact: true }).inputValue()).match(/SIL OPEN FONT LICENSE Version 1.1/g),
  ).toHaveLength(3);
  await page.keyboard.press("Escape");

  // The audit trail has all of that, and what it quotes stays text.
  const markup = join(demo.home, "<img src=x onerror=alert(1)>");
  await mkdir(markup);
  await demo.belay("config", "set", "order", "codex");
  await demo.belay("trust", "--revoke", markup);
  await page.getByRole("link", { name: "Audit trail" }).press("Enter");
  const actions = page.getByRole("list", { name: "Actions" });
  await expectText(actions).toMatch(/owner No longer trusts \S+<img src=x.*Changed the setting handoff.may_spend/);
  await expectFits(page);
  await page.getByLabel("Who").fill("OWNER");
  await page.waitForURL("**who=OWNER");
  await page.getByLabel("Kind").selectOption("agent");
  await expectText(page.getByRole("main")).toMatch(/0 actions. Scanned [1-9]\d* events.*No action matches/);
  await button(page, "Clear filters").press("Enter");
  expect(await hasFocus(page.getByLabel("Who"))).toBe(true);
  await page.goto(`${demo.origin}/settings/audit?limit=1`);
  await button(page, "Older").press("Enter");
  await expectText(actions).toContain("Changed the setting");
  expect(await hasFocus(page.getByText("1 action. Scanned"))).toBe(true);
});

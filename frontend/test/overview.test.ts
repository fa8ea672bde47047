import { expect } from "vitest";
import { button, expectAccessible, expectText, hasFocus, row, section, test } from "./browser";

test("an empty board says what to do next", async ({ page, demo }) => {
  await expectText(section(page, "Needs you")).toContain("Nothing needs you.");
  await expectText(section(page, "Agents")).toContain("Choose New agent above, or run belay claude");
  await expectText(section(page, "Logins")).toContain("No logins yet");
  await expectText(page.getByRole("main")).toContain("The model is a mock");
  await expectAccessible(page);

  await page.goto(`${demo.origin}/agents/nobody`);
  await expectText(page.getByRole("heading", { level: 1 })).toBe("No agent is called nobody");
});

test("a board that loses its sign-in says to run belay open, and comes back after that", async ({ page, demo }) => {
  await expectText(section(page, "Agents")).toContain("No agents yet");
  await page.context().clearCookies();
  await demo.belay("run", "--name", "other", "--detach", "--", "cat");
  await expectText(page.getByRole("main")).toContain("Run belay open");
  await expectAccessible(page);

  await page.context().request.get(await demo.belay("open", "--print"));
  await row(page, "Agents", "other").waitFor();
});

test("a draft and its caret survive updates, a refusal and closing the form", async ({ page, demo }) => {
  await button(page, "New agent").click();
  const task = page.getByLabel("Task");
  await page.keyboard.type("Fix the cart");
  for (const _ of "cart") await page.keyboard.press("ArrowLeft");
  await demo.belay("run", "--name", "other", "--detach", "--", "cat");
  await page.locator("h3", { hasText: "other" }).waitFor();
  await page.keyboard.type("empty ");
  expect(await task.inputValue()).toBe("Fix the empty cart");

  await page.getByLabel("Folder").fill(`${demo.dir}/missing`);
  await button(page, "Start agent").click();
  await expectText(page.getByRole("alert")).toContain(`${demo.dir}/missing`);
  await expectAccessible(page);

  await page.keyboard.press("Escape");
  await expect.poll(() => hasFocus(button(page, "New agent"))).toBe(true);
  await page.keyboard.press("Enter");
  expect(await task.inputValue()).toBe("Fix the empty cart");
});

test("an update leaves the focus on the row that had it", async ({ page, demo }) => {
  for (const name of ["first", "second"]) await demo.belay("run", "--name", name, "--detach", "--", "cat");
  await button(page, "End second").focus();
  await demo.belay("end", "first");
  await demo.belay("rm", "first");
  await row(page, "Agents", "first").waitFor({ state: "detached" });
  expect(await hasFocus(button(page, "End second"))).toBe(true);
});

test("an update between press and release does not move the button from under the click", async ({ page, demo }) => {
  for (const name of ["first", "second"]) await demo.belay("run", "--name", name, "--detach", "--", "cat");
  await demo.belay("end", "first");
  await button(page, "Remove first").waitFor();
  await button(page, "End second").hover();
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.mouse.down();
  await demo.belay("rm", "first");
  // Well short of the longest press, whatever this machine's speed.
  for (let step = 0; step < 20; step++) await page.clock.runFor(50);
  await page.mouse.up();
  await page.clock.resume();
  await expectText(page.getByRole("dialog")).toContain("End second?");
  await page.locator("h3", { hasText: "first" }).waitFor({ state: "detached" });
});

import { rm } from "node:fs/promises";
import { expect } from "vitest";
import { button, expectAccessible, expectText, hasFocus, row, screen, section, test } from "./browser";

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
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 600_000);
  await button(page, "End second").hover();
  await page.mouse.down();
  await demo.belay("rm", "first");
  // Well short of the longest press, whatever this machine's speed.
  for (let step = 0; step < 20; step++) await page.clock.runFor(50);
  await page.mouse.up();
  await page.clock.resume();
  await expectText(page.getByRole("dialog")).toContain("End second?");
  await page.locator("h3", { hasText: "first" }).waitFor({ state: "detached" });
});

// Claude Code, but for a sign-in that needs no account: it takes any line.
const signInStub = `#!/bin/sh
case "$*" in
"auth login") echo "Paste the code"; read -r code; exec touch "$0.in" ;;
esac
test -e "$0.in" && exec claude "$@"
echo '{"loggedIn":false}'; exit 1
`;

test("a first run finds a client, signs in and starts an agent, which the palette then drives", async ({
  page,
  demo,
}) => {
  const program = `${demo.home}/claude`;
  for (const client of ["claude", "gemini", "pi", "codex"]) {
    await demo.belay("config", "set", `clients.${client}.bin`, `${demo.home}/${client}`);
  }
  await rm(`${demo.home}/.belay/demo`);
  await page.reload();
  await expectText(section(page, "Your clients")).toMatch(/No client is installed.*npm install -g @anthropic-ai/);

  await demo.put(program, signInStub, 0o755);
  await button(page, "Sign in to Claude Code").click();
  await expectText(screen(page)).toContain("Paste the code");
  await screen(page).click({ force: true });
  await page.keyboard.type("1234\n");
  await page.getByLabel("Project folder").fill(demo.dir);
  expect(await demo.agents()).toEqual([]);
  await expectAccessible(page);
  await button(page, /^Start$/).click();
  await expectText(page.getByRole("heading", { level: 1 })).toBe("shop");

  await demo.belay("run", "--name", "zoë", "--detach", "--", "cat", "-v");
  await page.keyboard.press("Control+k");
  await page.keyboard.type("ZOE");
  await expectText(page.getByRole("option")).toMatch(/^zoë .* Agent End zoë… Action$/);
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expectText(page.getByRole("application", { name: "Screen of zoë" }).locator("..")).toContain("Live");
  await screen(page).click({ force: true });
  await page.keyboard.press("Control+k");
  await expectText(screen(page)).toContain("^K");
  await page.keyboard.press("Control+Shift+K");
  await page.keyboard.type("zoe");
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expectText(page.getByRole("dialog")).toContain("End zoë?");

  const folder = "/a b&c%41é";
  await page.goto(await demo.belay("open", "--print", `/?new=${encodeURIComponent(folder)}`));
  expect(await page.getByLabel("Folder").inputValue()).toBe(folder);
});

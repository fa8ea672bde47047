import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { button, expectFits, expectSoon, expectText, row, screen, section, tab, test } from "./browser";

test("a message waits behind a draft, and can be read, dismissed and sent again", async ({ page, demo }) => {
  await demo.belay("claude", "--detach", "--name", "shop");
  await row(page, "Agents", "shop").click();
  await expectSoon(() => demo.agent("shop")).toMatchObject({ state: "idle" });
  await demo.belay("type", "shop", "half a thought");
  await expectText(screen(page)).toContain("half a thought");

  const body = "Mind the <img src=x> tag";
  const composer = page.getByLabel("Message to shop");
  await composer.fill(body);
  await tab(page, "Inbox").click();
  await expectText(section(page, "Waiting")).toContain("No message is waiting");
  await page.goBack();
  await composer.press("Control+Enter");
  await expectText(section(page, "Messages").getByRole("status")).toBe("Held there is a draft in the prompt");
  expect(await composer.inputValue()).toBe("");

  await tab(page, "Board").click();
  await expectText(row(page, "Agents", "shop")).toContain("1 message held: there is a draft in the prompt");
  await tab(page, "Inbox").click();
  await button(page, "Dismiss message 1").click();
  await expectText(section(page, "Earlier")).toContain("Dismissed");
  await button(page, "Send again").click();
  await expectText(section(page, "Waiting")).toContain("Held");
  expect(await page.getByRole("main").innerText()).not.toContain("Mind the");
  await expectFits(page);

  await button(page, "Show message 1").click();
  expect(await page.getByLabel("Body").inputValue()).toBe(body);
  await demo.belay("type", "shop", "--enter");
  await expectText(page.getByRole("dialog")).toContain("Delivered");
});

test("a turn is interrupted, by itself or for a message, and a reset that fails says so", async ({ page, demo }) => {
  await demo.steer("codex", { mode: "hang" });
  await demo.belay("codex", "--detach", "--name", "shop");
  await expectSoon(() => demo.agent("shop")).toMatchObject({ state: "idle" });
  // The board's terminal would resize Codex, which can crash if that happens while it draws.
  await page.goto(`${demo.origin}/agents/shop?view=thread`);
  await demo.belay("send", "shop", "Add a checkout page");
  await expectSoon(() => demo.belay("screen", "shop")).toContain("to interrupt");
  const outcome = section(page, "Messages").getByRole("status");
  await page.getByLabel("Message to shop").fill("Use cents");
  await page.getByLabel("Interrupt a running turn").check();
  await button(page, /^Send$/).click();
  await expectText(outcome).toContain("Delivered");
  await expectSoon(() => demo.agent("shop")).toMatchObject({ state: "working" });

  const conversation = section(page, "Conversation");
  await button(conversation, "Reset…").click();
  await button(page, "Reset conversation").click();
  await expectText(conversation).toContain("Reset: saving its state");
  await button(section(page, "Messages"), "Dismiss message").click();
  await expectText(conversation).toContain("Last reset failed The conversation was not cleared: ");

  await button(conversation, "Interrupt").click();
  await expectText(conversation).toContain("The turn was interrupted.");
  await button(conversation, "Interrupt").click();
  await expectText(conversation).toContain("No turn was running");
});

test("cron tasks are run and switched, and a broken one names its line", async ({ page, demo }) => {
  await tab(page, "Cron").click();
  const farMonth = ((new Date().getMonth() + 6) % 12) + 1;
  const example = (await page.locator("pre").innerText()).replace("*/30 * * * *", `0 0 1 ${farMonth} *`);
  const folder = join(demo.dir, ".belay", "cron");
  await mkdir(folder, { recursive: true });
  await demo.put(join(folder, "tests.yaml"), example.replace("npm test", "echo '<b>2 failed</b>'; exit 3"));
  await demo.put(join(folder, "broken.yaml"), example.replace("name: tests", "name: broken").replace("0 0 1", "often"));
  await demo.belay("run", "--name", "shop", "--detach", "--", "cat");
  await demo.belay("trust");

  await expectText(row(page, "shop", "broken")).toContain("Cannot run .belay/cron/broken.yaml:2:");
  const task = row(page, "shop", "tests");
  await button(task, "Disable").click();
  await expectText(task).toContain("tests Off");
  await button(task, "Run now").click();
  await expectText(task).toMatch(/exit code 3 · sent message \d/);
  await task.getByText("Output").click();
  await expectText(task.locator("pre")).toBe("<b>2 failed</b>");
  await expectFits(page);
  await button(task, "Enable").click();
  await expectText(task).toMatch(/tests On .*next at/);
});

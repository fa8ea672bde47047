import type { Page } from "playwright-core";
import { expect } from "vitest";
import {
  button,
  expectAccessible,
  expectFits,
  expectSoon,
  expectText,
  hasFocus,
  row,
  screen,
  section,
  signIn,
  test,
} from "./browser";
import type { Demo } from "./demo";

async function openShell(page: Page, demo: Demo) {
  await demo.belay("run", "--name", "shell", "--detach", "--", "sh");
  await row(page, "Agents", "shell").click();
  await expectText(section(page, "Terminal")).toMatch(/[$#].* Live/);
}

async function enter(page: Page, line: string) {
  await page.keyboard.type(line);
  await page.keyboard.press("Enter");
}

test("the keyboard alone reaches a terminal, types in it and leaves it", async ({ page, demo }) => {
  await demo.belay("run", "--name", "shell", "--detach", "--", "sh");
  const tabTo = async (target: ReturnType<Page["locator"]>) => {
    await target.waitFor();
    for (let stops = 0; stops < 30 && !(await hasFocus(target)); stops++) await page.keyboard.press("Tab");
    expect(await hasFocus(target)).toBe(true);
  };
  await tabTo(page.getByRole("link", { name: "shell" }));
  await page.keyboard.press("Enter");
  await expectText(section(page, "Terminal")).toContain("Live");
  const terminal = page.getByRole("application");
  await tabTo(terminal);
  await page.keyboard.press("Enter");
  await enter(page, "echo café $((6 * 7))");
  await expectText(screen(page)).toContain("café 42");

  await page.keyboard.press("Tab");
  expect(await hasFocus(terminal.locator("textarea"))).toBe(true);
  await expectText(section(page, "Terminal")).toContain("F6 to leave");
  await page.keyboard.press("F6");
  expect(await hasFocus(terminal)).toBe(true);
  await page.keyboard.press("Tab");
  expect(await hasFocus(page.getByLabel("Screen reader"))).toBe(true);
  await page.keyboard.press("Space");
  await expectText(terminal.getByRole("list")).toContain("café 42");
  await expectAccessible(page);
});

test("the terminal takes the size of the window, and keeps its last screen", async ({ page, demo }) => {
  await openShell(page, demo);
  await page.getByRole("application").click();
  await enter(page, "echo sized");
  const cols = async () => JSON.parse(await demo.belay("screen", "shell", "--json")).cols;
  await expectSoon(cols).toBeGreaterThan(100);
  await page.setViewportSize({ width: 600, height: 800 });
  await expectSoon(cols).toBeLessThan(80);

  await enter(page, "echo last $((1 + 1)); exit 3");
  await expectText(section(page, "Terminal")).toContain("ended with exit code 3");
  await expectText(screen(page)).toContain("last 2");
});

test("a screen sized by a larger viewer is shown whole", async ({ newPage, page, demo }) => {
  await openShell(page, demo);
  const larger = await newPage({ viewport: { width: 1920, height: 1200 } });
  await signIn(larger, demo);
  await row(larger, "Agents", "shell").click();
  await expectText(section(larger, "Terminal")).toContain("Live");
  await larger.getByRole("application").click();
  await enter(larger, "echo larger $((1 + 1))");
  await expectText(screen(page)).toContain("larger 2");

  const lines = (viewer: Page) => screen(viewer).locator("> div").count();
  await expect.poll(async () => (await lines(page)) - (await lines(larger))).toBe(0);
  const hidden = (host: Element) => [host.scrollWidth - host.clientWidth, host.scrollHeight - host.clientHeight];
  await expect.poll(() => page.getByRole("application").evaluate(hidden)).toEqual([0, 0]);
});

test("Ctrl+C copies a selection, and otherwise interrupts", async ({ page, demo }) => {
  await openShell(page, demo);
  await page.getByRole("application").click();
  await enter(page, "printf 'copy%s\\n' me; tr a-z A-Z");
  const word = screen(page).getByText("copyme");
  await word.dblclick({ force: true, position: { x: 10, y: 5 } });
  await page.keyboard.press("Control+c");
  await page.keyboard.press("Control+Shift+V");
  await page.keyboard.press("Enter");
  await expectText(screen(page)).toContain("COPYME");
  await page.keyboard.press("Control+c");
  await expectText(screen(page)).toContain("^C");
});

test("an agent's text is never markup or a link", async ({ page, demo }) => {
  const markup = `<img src=x id=planted><b>${"long".repeat(60)}</b>`;
  const link = String.raw`\033]8;;${demo.origin}/linked\033\\a link\033]8;;\033\\`;
  await demo.belay("run", "--name", "loud", "--detach", "--", "sh", "-c", `: '${markup}'; printf '${link}'; cat`);
  await expectText(row(page, "Agents", "loud")).toContain("<img src=x id=planted>");
  expect(await page.locator("#planted").count()).toBe(0);
  await expectFits(page);

  await row(page, "Agents", "loud").click();
  await expectText(screen(page)).toContain("a link");
  expect(await page.locator("#planted").count()).toBe(0);
  const prompts: string[] = [];
  page.on("dialog", (dialog) => {
    prompts.push(dialog.message());
    void dialog.dismiss();
  });
  await screen(page).getByText("a link").click({ force: true, delay: 100 });
  await enter(page, "after the click");
  await expectText(screen(page)).toContain("after the click");
  expect(prompts).toEqual([]);
});

test("End asks first, and Remove clears the agent away", async ({ page, demo }) => {
  await openShell(page, demo);
  const dialog = page.getByRole("dialog");
  await button(page, "End shell").click();
  await expectAccessible(page);
  await button(dialog, "Cancel").click();
  expect(await hasFocus(button(page, "End shell"))).toBe(true);
  expect((await demo.agent("shell"))?.state).not.toBe("ended");

  await button(page, "End shell").click();
  await button(dialog, "End agent").click();
  await button(page, "Remove shell").waitFor();
  expect(await demo.agent("shell")).toMatchObject({ state: "ended" });
  await page.reload();
  await expectText(page.getByRole("main")).toContain("Its terminal is closed.");
  await expectAccessible(page);

  await button(page, "Remove shell").click();
  await button(dialog, "Remove agent").click();
  await expectText(section(page, "Agents")).toContain("No agents yet");
  expect(await demo.agents()).toEqual([]);
});

test("the board says when the daemon is away, and recovers with its terminal", async ({ newPage, demo }) => {
  await demo.fixPort();
  const page = await newPage();
  await signIn(page, demo);
  await openShell(page, demo);
  await page.getByRole("application").click();
  await enter(page, "echo before $((1 + 1))");
  await expectText(screen(page)).toContain("before 2");

  await demo.belay("down");
  await expectText(page.getByRole("alert")).toContain("The daemon is not answering.");
  await expectText(section(page, "Terminal")).toContain("keys are not sent");
  await expectAccessible(page);

  await demo.belay("up");
  await page.getByRole("alert").first().waitFor({ state: "detached" });
  await expectText(section(page, "Terminal")).toContain("Live");
  await enter(page, "echo after $((2 + 2))");
  await expectText(screen(page)).toContain("after 4");
  expect((await screen(page).innerText()).match(/before.2/g)).toHaveLength(1);

  await demo.belay("end", "shell");
  await button(page, "Remove shell").waitFor();
});

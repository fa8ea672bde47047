import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";
import { button, expectAccessible, expectSoon, expectText, hasFocus, screen, tab, test } from "./browser";
import type { Demo } from "./demo";
import { assistant, Session, thought, toolCall, toolResult, user } from "./session";

const entries = (page: Page, role?: string) => page.locator(role ? `.entry[data-role="${role}"]` : ".entry");

const roles = (page: Page) => entries(page).evaluateAll((all) => all.map((entry) => entry.dataset.role));

const topOf = async (locator: Locator) => Math.round((await locator.boundingBox())?.y ?? Number.NaN);

const gapBelow = (log: Locator) => log.evaluate((box) => box.scrollHeight - box.clientHeight - box.scrollTop);

async function open(page: Page, demo: Demo, session: Session) {
  await page.goto(`${demo.origin}/conversations/${session.id}`);
  await entries(page).first().waitFor();
}

const hostile = [
  "<script>document.title = 'owned'</script>",
  "<img src=x onerror=\"document.title = 'owned'\">",
  "<iframe src=/settings></iframe> <style>main { display: none }</style>",
  "[click](javascript:document.title='owned') [data](data:text/html,x) [near](/settings) <vbscript:x>",
  "![pixel](/pixel.png) ![far](https://example.invalid/pixel.png)",
  "\x1b[31mred\x1b[0m \x1b]8;;https://example.invalid/osc\x07label\x1b]8;;\x07 \x1b]0;owned\x1b\\ \u202egnp.exe &#x202e;",
  "W".repeat(300),
].join("\n\n");

test("hostile text is inert, and everything else in a transcript has its place", async ({ page, demo }) => {
  const session = await Session.create(demo);
  await session.add(user("Start here"), assistant("Which way?"));
  const fork = session.leaf;
  await session.add(user("Go left"), assistant("A dead end."));
  session.leaf = fork;
  await session.add(
    user(hostile),
    thought("A private doubt."),
    toolCall("one", "cat page.html"),
    toolResult("one", hostile, true),
    '{"type":"message","id":',
    { type: "compaction", summary: "All that went before." },
    assistant(`${"> ".repeat(200)}At the bottom.`),
    assistant(`## Findings\n\n| Wide | ${"W".repeat(60)} |\n|---|--:|\n| **one** | 2 |\n\n${hostile}`),
  );
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await open(page, demo, session);

  const log = page.getByRole("log");
  const tool = entries(page, "tool-call");
  await expectText(tool).toBe("bash cat page.html Failed");
  await tool.locator("summary").click();
  for (const entry of [entries(page, "user").last(), tool, entries(page, "assistant").last()]) {
    await expectText(entry).toMatch(/<script>document.*<img src=x onerror=.*\[click\]\(javascript:.* red label /);
  }
  const made = await log.evaluate((box) => ({
    active: box.querySelectorAll("script, img, iframe, style, [onerror], [src]").length,
    links: [...box.querySelectorAll("a")].map(({ href, rel, target }) => `${href} ${rel} ${target}`),
    unseen: [...(box.textContent ?? "")].filter((each) => "\x1b\x07\u202e".includes(each)),
  }));
  expect(made).toMatchObject({ active: 0, unseen: [] });
  expect(made.links).toEqual(["https://example.invalid/pixel.png noopener noreferrer _blank"]);
  await log.getByText("near", { exact: true }).click();
  expect(page.url()).toBe(`${demo.origin}/conversations/${session.id}`);
  await expect.poll(() => page.title()).toBe("Start here · Belay"); // The title comes once it is indexed.
  expect(requests.filter((url) => !/\/(api|assets|conversations)\/|icon\.svg/.test(url))).toEqual([]);

  await log.getByRole("heading", { name: "Findings" }).waitFor();
  await expectText(log.getByRole("cell").locator("strong")).toBe("one");
  expect(await log.innerText()).toContain("At the bottom.");
  expect(await log.innerText()).not.toMatch(/private doubt|dead end|went before/);
  await page.getByLabel("Show thinking").check();
  await expectText(entries(page, "thinking")).toContain("A private doubt.");
  for (const marker of ["malformed", "compaction"]) await log.locator(`[data-marker=${marker}] summary`).click();
  await expectText(log).toMatch(/\{"type":"message","id":.*All that went before\./);
  await expectAccessible(page);

  await page.getByLabel("Branch").selectOption({ index: 1 });
  await expectText(log).toMatch(/Start here.*Which way\?.*Go left.*A dead end\./);
  expect(await roles(page)).toEqual(["user", "assistant", "user", "assistant"]);
});

test("the reader keeps a person's place, and their view of a file that was replaced", async ({ page, demo }) => {
  const session = await Session.create(demo);
  const turns = Array.from({ length: 70 }, (_, n) => [user(`Question ${n}.`), assistant(`Answer ${n}.`)]);
  await session.add(...turns.flat());
  await open(page, demo, session);
  const log = page.getByRole("log");
  expect(await entries(page).count()).toBe(100);
  await session.add(assistant(`${"A paragraph.\n\n".repeat(400)}The **first** news.`));
  await log.getByText("The first news.").waitFor();
  await expect.poll(() => gapBelow(log)).toBeLessThan(5);

  const oldest = log.getByText("Question 20.");
  const place = await oldest.evaluate((element) => {
    element.closest(".transcript")?.scrollTo(0, 0);
    return element.getBoundingClientRect().top;
  });
  await log.getByText("Question 0.").waitFor();
  await expect.poll(async () => Math.abs((await topOf(oldest)) - place)).toBeLessThan(2);
  await session.add(assistant("The second news."));
  await log.getByText("The second news.").waitFor();
  expect(Math.abs((await topOf(oldest)) - place)).toBeLessThan(2);
  await button(page, "Go to the latest").click();
  await expect.poll(() => gapBelow(log)).toBeLessThan(5);

  await session.add(toolCall("one", "seq 200"), toolResult("one", "a line\n".repeat(200)));
  const tool = entries(page, "tool-call");
  await expectText(tool).toBe("bash seq 200");
  const closedAt = await topOf(tool);
  await tool.click();
  await button(page, "Go to the latest").waitFor();
  expect(await topOf(tool)).toBe(closedAt);

  await writeFile(`${session.path}.new`, (await readFile(session.path, "utf8")).replace("second news", "other story"));
  await rename(`${session.path}.new`, session.path);
  await expectText(page.getByRole("alert")).toContain("This view is no longer current.");
  await expectText(entries(page, "assistant").last()).toContain("The second news.");
  await button(page, "Open again").click();
  await expectText(entries(page, "assistant").last()).toContain("The other story.");
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("a reply goes to the real Pi, and its answers come back whole, in order and once", async ({ page, demo }) => {
  await demo.belay("pi", "--detach", "--name", "shop", "Add a checkout page");
  await expectSoon(() => demo.belay("history", "--json")).toContain("Add a checkout page");
  await tab(page, "Conversations").click();
  await page.getByRole("link", { name: "Add a checkout page" }).click();
  const log = page.getByRole("log");
  await expectText(entries(page, "assistant")).toContain("Done.");

  // The path: a message, a call whose result is late, and an answer.
  const command = "until [ -e go ]; do sleep 0.3; done; echo $((6 * 7)) passed";
  await demo.steer("pi", { tool: { name: "bash", input: { command } } });
  const composer = page.getByLabel("Message to shop");
  await composer.fill("Run the tests");
  await composer.press("Control+Enter");
  const tool = entries(page, "tool-call");
  await expectText(tool).toContain("No result");
  await expectText(page.getByRole("status")).toContain("Delivered");
  await composer.pressSequentially("half thought");
  for (const _ of "thought") await composer.press("ArrowLeft");

  const answer = `${"All is well. ".repeat(20)}MIDDLE ${"And so on. ".repeat(20)}END`;
  await demo.steer("pi", { text: answer });
  await writeFile(join(demo.dir, "go"), "");
  await expect.poll(() => log.locator(".markdown").allTextContents()).toEqual(["Done.", answer]);
  expect(await roles(page)).toEqual(["user", "assistant", "user", "tool-call", "assistant"]);
  expect(await entries(page, "user").last().innerText()).toContain("Run the tests");
  expect(await tool.innerText()).not.toMatch(/No result|42 passed/);
  expect(await hasFocus(composer)).toBe(true);
  await page.keyboard.type("a ");
  expect(await composer.inputValue()).toBe("half a thought");
  await tool.locator("summary").click();
  await expectText(tool).toContain("Result 42 passed");

  // A new conversation in mid-turn: the view keeps the old one, and says so.
  await demo.steer("pi", { mode: "hang" });
  await composer.press("Control+Enter");
  await expectText(entries(page, "user").last()).toContain("half a thought");
  const address = page.url();
  await demo.belay("type", "shop", "/new", "--enter");
  await expectText(page.getByRole("alert")).toContain("This view is no longer current.");
  await demo.steer("pi", { text: "A clean slate." });
  await demo.belay("send", "shop", "Start over");
  await expectSoon(() => demo.belay("history", "--json")).toContain("Start over");
  expect(page.url()).toBe(address);
  expect(await log.innerText()).toMatch(/^(?!.*clean slate).*MIDDLE/s);
  await expectAccessible(page);
  await page.getByRole("link", { name: "Open the new conversation" }).click();
  await expectText(log).toMatch(/^(?!.*MIDDLE).*Start over.*A clean slate\./);

  // A peer's message lands before an answer that takes several parts.
  const long = Array.from({ length: 40_000 }, (_, n) => `Line ${n} é🧗`).join("\n");
  const session = await Session.latest(demo);
  await session.add(toolCall("one", "ls"), toolResult("one", "cart.js"), user("From a peer"), assistant(long));
  await expect.poll(() => roles(page)).toEqual(["user", "assistant", "tool-call", "user", "assistant"]);
  await expect.poll(async () => (await entries(page).last().locator(".plain-text").textContent()) === long).toBe(true);

  await page.getByRole("link", { name: "shop", exact: true }).click();
  await screen(page).waitFor();
  await button(page, "Thread").click();
  await expectText(log).toMatch(/MIDDLE.*Open by itself.*A clean slate\..*From a peer/);
  await expectAccessible(page);
});

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Locator } from "playwright-core";
import { expect } from "vitest";
import { button, expectAccessible, expectFits, expectText, hasFocus, narrow, row, section, tab, test } from "./browser";

/** A client that works once ~/go exists, and notes each SHOUTED word of its prompt. */
const script = `echo "mode $2 <img src=x> ${"long".repeat(40)}"
until [ -e "$HOME/go" ]; do sleep 0.3; done
echo "went on"
mkdir -p notes .belay/card
grep -o 'SAY_[A-Z]*' "$1" | sort -u >> "notes/$(basename "$PWD").txt"
printf '# The plan\\n\\n1. Be **bold** <script>alert(1)</script>\\n' > .belay/card/PLAN.md
echo Fine > .belay/card/REVIEW.md
echo finished > .belay/card/DONE
`;

const isInSight = (locator: Locator) =>
  locator.evaluate((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  });

test("cards are made, wait their turn, are reviewed on a phone, and land", async ({ page, demo }) => {
  const dialog = page.getByRole("dialog");
  const status = page.locator(".card-status");
  const drawer = (name: string) => page.getByRole("group", { name, exact: true });
  const part = (name: string) => page.getByRole("link", { name, exact: true }).click();

  await tab(page, "Cards").click();
  await page.getByText("No cards yet").waitFor();
  await part("Prompts");
  const build = section(page, "Build");
  await build.getByRole("textbox").fill("{{tusk}}");
  await button(build, "Save").click();
  await expectText(build.getByRole("alert")).toContain("tusk");
  await build.getByRole("textbox").fill("SAY_TEMPLATE {{task}}");
  await button(build, "Save").click();
  await expectText(build).toMatch(/Edited .* Saved/);

  await part("Stations");
  await button(page, "New card").click();
  await dialog.getByLabel("Task").fill("Fix the <b>cart");
  await expectText(dialog.getByRole("combobox", { name: "Login 1" })).toContain("Codex");
  await button(dialog, "Cancel").click();
  const [program, spec] = [join(demo.home, "muse.sh"), join(demo.home, "muse.json")];
  await writeFile(program, script);
  const modes = { default: "calm", allowed: ["calm", "brisk"] };
  await writeFile(
    spec,
    JSON.stringify({
      name: "muse",
      bin: "/bin/sh",
      args: [program, "{{promptFile}}", "{{mode}}"],
      modes,
      result: { format: "text" },
    }),
  );
  await demo.belay("client", "add", spec);
  await button(page, "New card").click();
  await expectText(dialog).toContain("runs code as you");
  await dialog.getByRole("combobox", { name: "Login 1" }).selectOption("muse:default");
  await dialog.getByLabel("Mode 1").selectOption("brisk");
  await dialog.getByLabel("Pipeline").selectOption("factory");
  await dialog.getByLabel("Test command").fill("echo '<i>3' passed");
  await dialog.getByLabel("Wait for my approval").check();
  await dialog.getByLabel("Repository").fill(demo.home);
  await page.setViewportSize(narrow);
  await page.keyboard.press("Enter");
  await expectText(dialog.getByRole("alert")).toContain("not in a git repository");
  await expect.poll(() => isInSight(dialog.getByRole("alert"))).toBe(true);
  await expectAccessible(page);
  await dialog.getByLabel("Repository").fill(demo.dir);
  await button(dialog, "Queue now").click();
  const first = row(page, "Plan", "Fix the <b>cart");
  await expectText(first).toContain("Running");

  const add = async (task: string, fields: Record<string, string>, verb: string) => {
    await button(page, "New card").click();
    await dialog.getByLabel("Task").fill(task);
    await dialog.getByLabel("Pipeline").selectOption("build");
    for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label, { exact: true }).fill(value);
    await button(dialog, verb).click();
    await dialog.waitFor({ state: "detached" });
  };
  await add("Later", { After: "#1" }, "Keep in backlog");
  await add("Urgent", { Leases: "notes/**, docs", Priority: "5" }, "Queue now");
  await expectText(row(page, "Build", "Urgent")).toMatch(/Queued .*card 1 holds .*priority 5/);

  // Other cards come and go around a row, which keeps its focus.
  await first.getByRole("link").focus();
  const body = { repo: demo.dir, chain: ["muse"] };
  await page.evaluate(async (body) => {
    for (let n = 1; n <= 11; n++) {
      const headers = { "Content-Type": "application/json" };
      await fetch("/api/v1/cards", { method: "POST", headers, body: JSON.stringify({ ...body, task: `Idea ${n}` }) });
    }
  }, body);
  const backlog = section(page, "Backlog");
  await expectText(backlog).toMatch(/^Backlog 12 Idea 11 /);
  expect(await backlog.getByRole("listitem").count()).toBe(10);
  expect(await hasFocus(first.getByRole("link"))).toBe(true);
  await button(backlog, "Show more").click();
  await button(row(page, "Backlog", "Later"), "Run").click();
  await expectText(row(page, "Build", "Later")).toContain("needs card 1");
  await expectFits(page);

  await part("Floor");
  await expectText(section(page, "Queued")).toMatch(
    /Urgent Queued No. 1 in line .*See #1 .*Later Queued No. 2 in line/,
  );
  await expectText(section(page, "Leases held")).toContain("The whole repository #1 Fix the <b>cart");
  await expectText(section(page, "Lease contention")).toMatch(/#3 Urgent \d+[sm] behind #1 .*cart held \d+[sm]/);
  await expectAccessible(page);

  await row(page, "Queued", "Urgent").getByRole("link", { name: "See #1" }).click();
  const log = page.getByRole("log");
  await expectText(log).toContain("mode brisk <img src=x>");
  expect(await log.innerText()).not.toContain("went on");
  await button(page, "Pause").click();
  await expectText(status).toContain("Paused");
  await page.goto(`${demo.origin}/cards/3`);
  await expectText(log).toContain("mode brisk");
  await writeFile(join(demo.home, "go"), "");
  await expectText(log).toContain("went on");
  await expectText(section(page, "Legs")).toContain("Completed");
  await page.goto(`${demo.origin}/cards/1`);
  await button(page, "Resume").click();
  await expectText(drawer("PLAN.md")).toContain("The plan Be bold <script>alert(1)</script>");
  await expectText(status).toContain("Needs review");

  await tab(page, "Board").click();
  await expectText(section(page, "Cards")).toContain("1 waiting on you · 1 queued · 11 in the backlog · 1 done");
  await section(page, "Needs you").getByRole("link", { name: "Review #1" }).click();
  await expectText(drawer("Changes")).toMatch(/notes\/card-1.txt .*SAY_TEMPLATE/);
  await expectText(drawer("Test")).toMatch(/Passed .* <i>3 passed$/);
  await drawer("Bundle").getByRole("heading").click();
  await expectText(drawer("Bundle")).toContain("Fix the <b>cart");
  await button(section(page, "Leases"), "Use these").click();
  await expectText(section(page, "Leases")).toMatch(/^Leases Edit leases notes\S*$/);
  await expectAccessible(page);

  await page.setViewportSize(narrow);
  await drawer("Changes").scrollIntoViewIfNeeded();
  expect(await isInSight(button(page, "Approve"))).toBe(true);
  await button(page, "Request changes").click();
  await dialog.getByRole("textbox").fill("SAY_AGAIN");
  await button(dialog, "Send back").click();
  await expectText(drawer("Changes")).toContain("SAY_AGAIN");
  await expectText(status).toContain("Needs review");
  await button(page, "Reassign").click();
  await expectText(dialog.getByLabel("Mode 1")).toContain("calm");
  await button(dialog, /^Reassign$/).click();
  await expectText(section(page, "Legs")).toMatch(/^Legs 8 /);
  await expectText(status).toContain("Needs review");
  await button(page, "Approve").click();
  await expectText(status).toContain("Done");
  await expectText(section(page, "Reviews")).toMatch(/Changes requested by \w+ .*SAY_AGAIN Approved by \w+/);
  expect(await readFile(join(demo.dir, "notes", "card-1.txt"), "utf8")).toContain("SAY_AGAIN");
  await page.goto(`${demo.origin}/cards/floor`);
  await expectText(section(page, "Done today")).toMatch(/Urgent Done .*Later Done .*cart Done/);

  const { dir } = JSON.parse(await demo.belay("run", "--json", "--detach", "--worktree", "--name", "ann", "--", "cat"));
  await writeFile(join(dir, "half.txt"), "half\n");
  await page.goto(`${demo.origin}/agents/ann`);
  await button(page, "Send to background").click();
  await dialog.getByLabel("Task").fill("Finish it");
  await dialog.getByRole("combobox", { name: "Login 1" }).selectOption("muse:default");
  await button(dialog, "Keep in backlog").click();
  await expectText(status).toContain("It has the work of ann");
  await button(page, "Kill").click();
  await button(dialog, "Kill card").click();
  await button(page, "Retry").waitFor();
  await button(page, "Take over").click();
  await dialog.getByLabel("Login").selectOption("pi:default");
  await button(dialog, "Take over").click();
  await page.waitForURL(/agents/);
  const taker = (await demo.agents()).find(({ client }) => client === "pi");
  expect(taker?.dir).toBe(dir);
  await demo.belay("end", taker?.name ?? "");
  await page.goBack();
  await button(page, /^Remove$/).click();
  await button(dialog, "Remove card").click();
  await expectText(dialog.getByRole("alert")).toMatch(/half\.txt\)\. Belay saves that first, if you go on\.$/);
  await button(dialog, "Save and remove").click();
  await expectText(dialog).toContain("The worktree was removed");
  await expect(readFile(join(dir, "half.txt"))).rejects.toThrow();
});

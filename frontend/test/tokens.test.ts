import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { day } from "../src/time/format";
import { expectFits, expectPointedAt, expectText, section, tab, test } from "./browser";

const reply = (daysAgo: number, model: string, output_tokens: number) =>
  JSON.stringify({
    type: "assistant",
    cwd: "/home/dev/a-folder-with-a-name-too-long-for-a-narrow-screen",
    timestamp: new Date(Date.now() - daysAgo * day).toISOString(),
    message: { id: `msg_${daysAgo}`, model, usage: { output_tokens } },
  });

test("tokens are plotted for four weeks or all time, and broken down", async ({ page, demo }) => {
  const tokens = section(page, "Tokens");
  await tab(page, "Usage").click();
  await expectText(tokens).toContain("No model calls in four weeks");

  const folder = join(demo.home, ".claude/projects/shop");
  const replies = [
    reply(90, "claude-sonnet-4-6", 4e6),
    reply(14, "claude-sonnet-4-6", 2e6),
    reply(3, "<b>new</b>", 5e5),
  ];
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, "01990000-0000-7000-8000-000000000001.jsonl"), replies.join("\n"));
  await page.reload();
  await expectPointedAt(tokens.getByRole("img", { name: "Tokens by day. 2.5M tokens on 2 days" })).toMatch(
    /^Over \$30\.00 \w+ \d+, \d{4}: /,
  );
  await expectText(tokens.getByRole("table")).toContain(
    "claude-sonnet-4-6 0 2M 0 0 $30.00 <b>new</b> 0 500K 0 0 No price Total 0 2.5M 0 0 Over $30.00",
  );
  await expectText(tokens).toContain("It leaves out <b>new</b>: no price is known");

  await tokens.getByLabel("All time").check();
  await tokens.getByRole("img", { name: "6.5M tokens on 3 days" }).waitFor();
  await tokens.getByLabel("Break down by").selectOption("repo");
  await expectText(tokens.getByRole("table")).toContain("narrow-screen 0 6.5M 0 0 Over $90.00");
  await expectFits(page);
});

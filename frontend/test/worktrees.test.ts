import { execFile } from "node:child_process";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "vitest";
import { button, expectAccessible, expectFits, expectSoon, expectText, row, section, tab, test } from "./browser";

test("two agents overlap, one lands, the other bounces, and removal loses nothing", async ({ page, demo }) => {
  const start = async (name: string) =>
    JSON.parse(await demo.belay("run", "--json", "--detach", "--worktree", "--name", name, "--", "cat")).dir as string;
  const [ann, bob, cy] = [await start("ann"), await start("bob"), await start("cy")];
  const readme = await readFile(join(ann, "README.md"), "utf8");
  await writeFile(join(ann, "README.md"), `<img src=x> ${"long".repeat(40)}\n${readme}`);
  await writeFile(join(bob, "README.md"), `${readme}The end\n`);
  await expectText(row(page, "Agents", "ann")).toMatch(
    /shop · belay\/ann 1 file \+1 −0 .*Overlaps with bob in README.md/,
  );
  await writeFile(join(bob, "README.md"), `The start\n${readme}`);
  await expectText(row(page, "Agents", "bob")).toContain("Conflicts with ann in README.md");
  await expectText(section(page, "Needs you")).toContain("bob conflicts with ann");

  await row(page, "Agents", "ann").getByRole("link", { name: "1 file" }).click();
  const diff = section(page, "Diff");
  await expectText(diff).toMatch(/README.md Conflict \+1 −0 @@ .* 1 <img src=x> long\w+ 1 2 # Shop/);
  await demo.put(join(ann, "big.txt"), "line\n".repeat(50_000));
  await diff.getByText("big.txt").click();
  await button(diff, "Show more lines").click();
  await expect.poll(() => diff.locator("ins").count()).toBe(2000);
  await diff.getByText("big.txt").click();

  const worktree = section(page, "Worktree");
  const land = async (command: string) => {
    await button(worktree, "Land…").click();
    await page.getByLabel("Test command").fill(command);
    await button(page, /^Land$/).click();
  };
  await button(worktree, "Set up again").click();
  await expectText(worktree).toContain("Copied 0 files.");
  await land("until [ -e ~/go ]; do sleep 0.3; done; echo '<b>2' failed; false");
  await expectText(worktree).toMatch(/Landing .*test/i);
  await writeFile(join(demo.home, "go"), "");
  await expectText(worktree).toMatch(/Bounced .*<b>2 failed/);
  await expectAccessible(page);
  await land("true");
  await expectText(diff).toContain("No changes");
  await tab(page, "Board").click();
  await expectText(row(page, "Landed on main", "ann")).toContain("2 files +50,001 −0 · tested");
  await expect(demo.belay("land", "bob")).rejects.toThrow();
  await expectText(row(page, "Agents", "bob")).toContain("Bounced: belay/bob conflicts with main");
  await expectFits(page);

  await demo.belay("end", "bob");
  await button(page, "Remove bob").click();
  const dialog = page.getByRole("dialog");
  await expectText(dialog).toContain("Uncommitted README.md");
  await button(dialog, "Save and remove").click();
  const command = await dialog.locator("pre").innerText();
  await expectAccessible(page);
  await button(dialog, "Close").click();
  await expect(readFile(join(bob, "README.md"))).rejects.toThrow();
  await promisify(execFile)("sh", ["-c", command], { env: { HOME: demo.home, PATH: "/usr/bin:/bin" } });
  expect(await readFile(join(bob, "README.md"), "utf8")).toContain("The start");

  await demo.belay("end", "cy");
  await demo.belay("rm", "cy", "--keep-worktree");
  await writeFile(join(ann, "note"), "");
  await tab(page, "Worktrees").click();
  await expectText(row(page, "shop", "ann")).toContain("Owned by ann 1 uncommitted file");
  await expectText(row(page, "shop", "cy")).toContain("Orphaned");
  await rm(cy, { recursive: true });
  await button(page, "Refresh").click();
  await expectText(row(page, "shop", "cy")).toContain("Missing");
  await expectText(section(page, "Saved from removed worktrees")).toContain("This brings it back");
  // The top bar has room for more views.
  await tab(page, "Usage").evaluate((link) =>
    link.after(link.cloneNode(true), link.cloneNode(true), link.cloneNode(true)),
  );
  await expectFits(page);
  await button(page, "Remove cy").click();
  await button(dialog, "Remove worktree").click();
  await row(page, "shop", "cy").waitFor({ state: "detached" });

  await button(page, "New agent").click();
  await dialog.getByLabel("Folder").fill(ann);
  await dialog.getByLabel("Worktree").selectOption("with-changes");
  await dialog.getByLabel("Name").fill("di");
  await button(dialog, "Start agent").click();
  await expectText(worktree).toContain("belay/di lands on");
  await expectSoon(() => demo.agent("di")).toMatchObject({ changes: { files: 1 }, overlaps: [{ files: ["note"] }] });
});

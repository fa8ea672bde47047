import { join } from "node:path";
import { expect } from "vitest";
import { day, hour } from "../src/time/format";
import { button, expectAccessible, expectFits, expectText, screen, tab, test } from "./browser";
import { assistant, Session, user } from "./session";

test("conversations are listed, searched, filtered and continued", async ({ page, demo }) => {
  await tab(page, "Conversations").click();
  await expectText(page.getByRole("main")).toContain("No conversations yet Choose New agent");

  const ago = (ms: number) => new Date(Date.now() - ms);
  for (let n = 1; n <= 55; n++) {
    const chore = await Session.create(demo, join(demo.home, "blog"), ago(n * day));
    await chore.add(user(`Chore ${n}`), assistant("Done."));
  }
  const checkout = await Session.create(demo, demo.dir, ago(9 * day));
  await checkout.add(user("Add a <b>checkout</b> page"));
  checkout.at = ago(2 * hour);
  await checkout.add(assistant("Prices are <img src=x> kept in centimes, always."));

  const rows = page.getByRole("list", { name: "Conversations" }).getByRole("listitem");
  await expect.poll(() => rows.count()).toBe(50);
  await expectText(rows.first()).toMatch(/^Add a <b>checkout<\/b> page Pi shop.* 2h( \d+m)? ago/);
  await button(page, "Show more").click();
  await expectText(rows.last()).toContain("Chore 55");
  await button(page, "Show more").waitFor({ state: "detached" });

  await page.getByLabel("Repository").fill("blog");
  await expectText(rows.first()).toContain("Chore 1 ");
  const search = page.getByLabel("Search conversations");
  await search.fill("%41");
  await page.waitForURL(/search=%2541/);
  expect(await search.inputValue()).toBe("%41");
  await search.fill('"centimes');
  await expectText(page.getByRole("main")).toContain("No conversation matches");
  await page.getByLabel("Repository").fill("");
  await expectText(rows).toContain("Prices are <img src=x> kept in centimes");
  expect(await rows.locator("mark").allInnerTexts()).toEqual(["centimes"]);
  await expectFits(page);

  await rows.click();
  await expectText(page.getByRole("log")).toContain("kept in centimes");
  await page.goBack();
  expect(await search.inputValue()).toBe('"centimes');

  await button(rows, /^Continue/).click();
  await page.getByRole("dialog").getByLabel("Name").fill("till");
  await expectAccessible(page);
  await button(page, "Start agent").click();
  await page.waitForURL("**/agents/till");
  await expectText(screen(page)).toContain("kept in centimes");

  await tab(page, "Conversations").click();
  await page.getByLabel("Run by").selectOption("In Belay");
  await expectText(rows).toMatch(/^Add a <b>checkout<\/b> page Pi shop.* Agent till Live [^C]*$/);
  expect(new URL(page.url()).search).toBe("?managed=true");
});

import { expect } from "vitest";
import { button, expectAccessible, expectText, hasFocus, section, tab, test } from "./browser";

test("the owner turns memory on, curates it by hand, settles a dispute and erases an entry", async ({ page, demo }) => {
  const dialog = page.getByRole("dialog");
  const summary = page.getByRole("list", { name: "Summary" });
  const [entries, fragments] = [section(page, "Entries"), section(page, "Fragments")];
  const field = (name: string) => dialog.getByRole("textbox", { name, exact: true });
  const asOwner = {
    headers: { Authorization: `Bearer ${await demo.belay("token")}`, "Content-Type": "application/json" },
  };
  const call = async (path: string, body?: object) => {
    const sent = body && { method: "POST", body: JSON.stringify(body) };
    const response = await fetch(`${demo.origin}/api/v1/memory/${path}`, { ...asOwner, ...sent });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
  const remember = (text: string, about?: number) =>
    call("remember", { kind: "gotcha", text, evidence: "cart.js:1", about });
  const curate = async (...operations: object[]) =>
    call("rooms/shop/apply", { revision: (await call("rooms/shop")).revision, operations });

  await tab(page, "Memory").click();
  await expectText(section(page, "Turn memory on")).toContain("spends a login's quota");
  await expect.poll(() => page.getByLabel("The repository's folder").inputValue()).toBe(demo.dir);
  await button(page, "Turn on").click();
  await expectText(entries).toContain("No entries yet");
  await button(summary, "Curate now").click();
  await summary.getByRole("status").waitFor();

  const markup = `<img src=x> **${"long".repeat(30)}**`;
  const first = await remember(`Prices drift ${markup}`);
  await expectText(summary).toContain("Waiting 1 fragment");
  await tab(page, "Fragments").click();
  await button(fragments, `Accept #${first.id}`).click();
  await field("Rule").fill("adding <b>prices</b> -> use cents");
  await expectAccessible(page);
  await field("Rule").press("Control+Enter");
  await expectText(fragments).toContain("No fragment is waiting");
  expect(await hasFocus(fragments)).toBe(true);
  await expectText(section(page, "By author")).toContain("owner 1 of 1");
  await expectText(summary).toContain("1 rule line");

  await tab(page, "Entries").click();
  await expectText(entries.locator("mark")).toBe("adding <b>prices</b>");
  await entries.locator("summary").press("Enter");
  await expectText(entries).toContain(`Prices drift ${markup} Evidence cart.js:1`);
  const [{ id }] = (await call("rooms/shop/entries")).items;
  await button(entries, "Edit…").click();
  await field("Text").fill("Floats drift.");
  const others = Array.from({ length: 50 }, (_, n) => ({
    op: "add",
    kind: "gotcha",
    title: `port ${8000 + n} is busy → wait`,
    text: "A test holds it.",
    evidence: "cart.js:1",
  }));
  await curate({ op: "update", entry: id, title: "summing prices → use cents" }, ...others);
  await expectText(summary).toContain("51 rule lines");
  await button(dialog, "Save").click();
  await expectText(dialog.getByRole("alert")).toMatch(/nothing was saved.*summing prices → use cents/);
  expect(await field("Text").inputValue()).toBe("Floats drift.");
  await button(dialog, "Save").click();
  await button(entries, "Show more (1 older)").click();
  await expectText(entries.locator("mark").last()).toBe("summing prices");

  const second = await remember("Prices are whole already.", id);
  await expectText(summary).toContain("Waiting 1 fragment");
  await tab(page, "Fragments").click();
  await button(fragments, `Refuse #${second.id}`).click();
  await dialog.getByLabel("It contests an entry").check();
  await field("Reason").fill("Nobody has tested it");
  await button(dialog, "Refuse").click();
  await page.getByLabel("State").selectOption("refused");
  await expectText(fragments).toContain("Curator's note Nobody has tested it");
  await tab(page, "Board").click();
  await section(page, "Needs you").getByRole("link", { name: "Memory" }).click();
  await page.getByRole("searchbox").fill("summing prices");
  await expectText(entries.locator("mark")).toBe("summing prices");
  const disputes = section(page, "Disputes");
  await disputes.locator("summary").click();
  await disputes.getByText("earlier versions").click();
  await expectText(disputes).toMatch(/Floats drift\..*adding <b>prices<\/b>/);
  await expectAccessible(page);
  await button(disputes, "settle").click();
  await field("What settles the dispute").fill("cart.test.js:4 fails with floats");
  await button(dialog, "Save").click();
  await disputes.waitFor({ state: "detached" });

  await entries.locator("summary").click();
  await button(entries, "Verify").click();
  await expect.poll(async () => (await call("rooms/shop/runs")).items[0].changes.verified).toEqual([id]);
  await expect.poll(() => button(entries, "Verify").getAttribute("aria-disabled")).toBeNull();
  await button(entries, "Archive or merge").click();
  await field("Reason").fill("The cart rounds now");
  await button(dialog, "Archive").click();
  await expectText(entries).toContain("No entry applies");
  await tab(page, "Runs").click();
  await button(section(page, "Runs").getByRole("listitem").first(), `#${id}`).click();
  await expectText(dialog).toContain("The cart rounds now");
  await button(dialog, "Erase").click();
  await button(dialog, /^Erase$/).click();
  await dialog.waitFor({ state: "detached" });
  await tab(page, "Archive").click();
  await expectText(section(page, "Archive")).toContain("Nothing is archived");

  await button(summary, "Turn off").click();
  await expectText(summary).toContain("Each start loads Nothing Memory is off");
});

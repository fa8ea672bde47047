import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { BrowserContextOptions } from "playwright-core";
import { expect } from "vitest";
import { button, expectAccessible, expectText, narrow, row, screen, section, tab, test, wide } from "./browser";

test("a guest on a phone and an operator get their own boards, and are refused nothing", async ({
  newPage,
  page,
  demo,
}) => {
  const dialog = page.getByRole("dialog");
  const refused: string[] = [];
  /** Adds a person in Settings, and opens the link that it shows. */
  const invite = async (name: string, role: string, device: BrowserContextOptions) => {
    await button(page, "Add a person").click();
    await dialog.getByLabel("Name", { exact: true }).fill(name);
    await dialog.getByRole("radio", { name: new RegExp(`^${role}`) }).check();
    await expectText(dialog).toContain("is running code as you");
    await button(dialog, "Add and show the link").click();
    await dialog.getByAltText("QR code").waitFor();
    const theirs = await newPage(device);
    theirs.on("response", (response) => response.status() === 403 && refused.push(`${name}: ${response.url()}`));
    await theirs.goto(await dialog.getByText(/^http/).innerText());
    await button(dialog, "Done").click();
    return theirs;
  };

  await demo.belay("pi", "--name", "shop", "--detach");
  await demo.belay("run", "--name", "keys", "--detach", "--", "sh", "-c", "stty raw -echo; echo ready; cat -vT");
  await tab(page, "Settings").click();
  await button(section(page, "Share"), "Turn on").click();
  await dialog.getByLabel("Address").fill("127.0.0.2");
  await button(dialog, "Share").click();
  await expectText(section(page, "Share")).toContain("On http://127.0.0.2:");
  const guest = await invite("gus", "Guest", { viewport: narrow, hasTouch: true, isMobile: true });
  const operator = await invite("ola", "Operator", { viewport: wide });

  await expectText(guest.getByRole("banner")).toBe("Belay Signed in as gus guest Sign out");
  await expectText(section(guest, "Your agents")).toContain("Ask the owner to give you one");
  const redacted = row(guest, "Other agents", "shop");
  await expectText(redacted.locator("a, button")).toBe("Request hand-off");
  await button(redacted, "Request hand-off").tap();
  await guest.getByLabel("Note").fill("It is <b>stuck");
  await button(guest, "Ask the owner").tap();
  await tab(page, "Board").click();
  await expectText(section(page, "Needs you")).toMatch(/gus asks you to hand off shop .*It is <b>stuck/);
  await button(page, "Grant").click();
  await expectText(dialog).toContain("Hand off shop");
  await button(dialog, "Cancel").click();

  await row(page, "Agents", "keys").click();
  await button(page, "Give to").click();
  await dialog.getByLabel("gus").check();
  await expectText(dialog).toContain("Typing in a terminal is running code as you");
  await button(dialog, "Give").click();
  await row(guest, "Your agents", "keys").getByRole("link").first().tap();
  await expectText(screen(guest)).toContain("ready");
  const key = (name: string) => guest.getByRole("button", { name, exact: true });
  for (const name of ["Esc", "Down", "Tab", "Enter", "Ctrl"]) await key(name).tap();
  await guest.keyboard.type("rr");
  await expectText(screen(guest)).toContain("^[^[[B^I^M^Rr");
  expect((await key("Esc").boundingBox())?.height).toBeGreaterThanOrEqual(44);
  const reattached = guest.waitForEvent("websocket");
  await guest.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await reattached;
  await expectAccessible(guest);

  await demo.belay("share", "give", "shop", "gus");
  await guest.getByRole("link", { name: "Board" }).click();
  await row(guest, "Your agents", "shop").getByRole("link").first().click();
  await button(guest, "Hand off to").click();
  await guest.getByRole("radio", { name: "Codex" }).first().waitFor();
  await button(guest, "Cancel").click();
  await guest.getByLabel("Message to shop").fill("Hello");
  await button(guest, /^Send$/).click();
  await expectText(section(guest, "Messages")).toContain("Delivered");
  await button(guest, "Thread").click();
  await expectText(guest.getByRole("log")).toContain("Hello");

  const spec = join(demo.home, "muse.json");
  const work = "mkdir -p .belay/card; echo tidy > note.txt; echo finished > .belay/card/DONE";
  const muse = { name: "muse", bin: "/bin/sh", args: ["-c", work, "{{promptFile}}"], result: { format: "text" } };
  await writeFile(spec, JSON.stringify(muse));
  await demo.belay("client", "add", spec);
  await expectText(operator.getByRole("navigation")).toBe("Board Cards");
  await operator.keyboard.press("Control+k");
  await expectText(operator.getByRole("option")).toBe("New card… Action Board View Cards View Cards: floor View");
  await operator.keyboard.press("Escape");
  await expectText(row(operator, "Other agents", "keys")).toContain("gus's");
  await expectAccessible(operator);
  await tab(operator, "Cards").click();
  await button(operator, "New card").click();
  await expectText(operator.getByRole("dialog")).toContain("A card runs code as the owner");
  await operator.getByLabel("Task").fill("Tidy up");
  await operator.getByLabel("Repository").selectOption("shop");
  await operator.getByRole("combobox", { name: "Login 1" }).selectOption("muse:default");
  await operator.getByLabel("Wait for my approval").check();
  await button(operator, "Queue now").click();
  await operator.getByRole("link", { name: "Floor" }).click();
  await section(operator, "Waiting on you").getByRole("link", { name: "Tidy up" }).click();
  await expectText(operator.getByRole("group", { name: "Changes", exact: true })).toContain("note.txt");
  await button(operator, "Approve").click();
  await expectText(section(operator, "Reviews")).toContain("by ola");
  expect(refused).toEqual([]);

  await tab(page, "Settings").click();
  await button(page, "Role… (ola)").click();
  await dialog.getByRole("radio", { name: /^Guest/ }).check();
  await button(dialog, "Save role").click();
  await expectText(operator.getByRole("main")).toContain("not part of your role");
  await button(operator, "Sign out").click();
  await expectText(operator.getByRole("heading")).toBe("You are signed out");

  await button(page, "Rotate… (gus)").click();
  await button(dialog, "Make a new link").click();
  await expectText(guest.getByRole("main")).toContain("no longer signed in as gus");
  await guest.reload();
  await expectText(guest.getByRole("main")).toContain("not signed in");
  await dialog.getByAltText("QR code").waitFor();
  await expectAccessible(page);
});

import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, program, test } from "./studio";

const MODEL = "MODULE main\nVAR a : boolean;\n";
const editor = (page: Page) => page.getByRole("textbox", { name: "Text" });

async function append(page: Page, text: string) {
  await editor(page).click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.insertText(text);
}

test("an empty folder offers the examples, and a second copy gets a name of its own", async ({ page, studio }) => {
  await studio.start();
  await page.getByRole("button", { name: "Arbiter" }).click();
  await expect(editor(page)).toContainText("MODULE main");
  await page.getByRole("button", { name: "New file" }).click();
  await page.getByRole("button", { name: "An SMV model that" }).click();
  await expect(page.getByRole("tab", { name: "arbiter-2.smv" })).toBeVisible();
  expect(studio.read("arbiter-2.smv")).toBe(studio.read("arbiter.smv"));
});

test("a blank file of each language has no error", async ({ page, studio }) => {
  await studio.start();
  const blanks = page.getByRole("dialog").getByRole("region", { name: "Start from nothing" }).getByRole("button");
  for (let position = 0; position < 6; position++) {
    await page.getByRole("button", { name: "New file" }).click();
    await blanks.nth(position).click();
    await page.getByRole("button", { name: "Create" }).click();
    await expect(page.getByRole("tablist", { name: "Open files" }).getByRole("tab")).toHaveCount(position + 1);
  }
  for (const name of readdirSync(studio.folder).filter((one) => !one.startsWith(".") && one !== "logic.smv")) {
    expect(spawnSync(program, ["info", join(studio.folder, name)]).status, name).toBe(0);
  }
});

test("the problems of a file that is not open are listed, and lead to it", async ({ page, studio }) => {
  studio.write("deep/bad.smv", `${MODEL}ASSIGN init(b) := TRUE;\n`);
  studio.write("pom.xml", "<project/>");
  await studio.start();
  await page.getByRole("button", { name: "Problems" }).click();
  const problems = page.getByRole("region", { name: "Problems" }).getByRole("button");
  await expect(problems).toHaveCount(1);
  await problems.click();
  await expect(page.getByRole("tab", { name: "bad.smv" })).toBeVisible();
});

test("unsaved edits outlast a reload and a killed server", async ({ page, studio }) => {
  studio.write("a.smv", MODEL);
  await studio.start("a.smv");
  await append(page, "-- first");
  await page.reload();
  await expect(editor(page)).toContainText("-- first");
  await studio.kill();
  await expect(page.getByRole("alert")).toContainText("The server has stopped");
  await append(page, " second");
  await studio.start();
  await expect(editor(page)).toContainText("-- first second");
  await expect.poll(() => page.evaluate(() => Object.keys(localStorage).join())).not.toContain("draft");
  await studio.kill();
  await page.evaluate(() => localStorage.clear());
  await studio.start();
  await expect(editor(page)).toContainText("-- first second");
  expect(studio.read("a.smv")).toBe(MODEL);
  await studio.save();
  expect(studio.read("a.smv")).toBe(`${MODEL}-- first second`);
});

test("a second tab takes the folder over, with the edits", async ({ page, context, studio }) => {
  studio.write("a.smv", MODEL);
  await studio.start("a.smv");
  await append(page, "-- first");
  const second = await context.newPage();
  await second.goto(studio.url);
  await append(second, " second");
  await page.getByRole("button", { name: "Use it here" }).click();
  await expect(editor(page)).toContainText("-- first second");
  await expect(second.getByRole("alert")).toContainText("another tab");
});

test("a change outside is loaded, but neither replaces edits nor is overwritten", async ({ page, studio }) => {
  studio.write("a.smv", MODEL);
  await studio.start("a.smv");
  await expect(editor(page)).toContainText("MODULE");
  studio.write("a.smv", `${MODEL}-- theirs\n`);
  await expect(editor(page)).toContainText("-- theirs");
  await append(page, "-- mine");
  studio.write("a.smv", `${MODEL}-- theirs again\n`);
  await page.keyboard.press("ControlOrMeta+s");
  await expect(page.getByRole("alert")).toContainText("has changed on the disk");
  expect(studio.read("a.smv")).toContain("theirs again");
  await expect(editor(page)).toContainText("-- mine");
  await page.getByRole("button", { name: "Overwrite" }).click();
  await expect.poll(() => studio.read("a.smv")).toContain("-- mine");
});

test("saving keeps the encoding and the permissions, and loses no bytes", async ({ page, studio }) => {
  const wide = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");
  studio.write("wide.smv", wide(MODEL));
  chmodSync(join(studio.folder, "wide.smv"), 0o640);
  const latin = Buffer.from(`-- caf\u00e9\n${MODEL}`, "latin1");
  studio.write("latin.smv", latin);
  await studio.start("wide.smv");
  await append(page, "-- \u00e9");
  await studio.save();
  expect(readFileSync(join(studio.folder, "wide.smv"))).toEqual(wide(`${MODEL}-- \u00e9`));
  expect(statSync(join(studio.folder, "wide.smv")).mode & 0o777).toBe(0o640);

  await page.getByRole("navigation", { name: "Files" }).getByText("latin.smv").click();
  await expect(editor(page)).toContainText("caf");
  await append(page, "-- more");
  await page.keyboard.press("ControlOrMeta+s");
  await expect(page.getByText("bytes that are not UTF-8")).toBeVisible();
  expect(readFileSync(join(studio.folder, "latin.smv"))).toEqual(latin);
});

test("a file can be saved under another name, renamed and deleted", async ({ page, studio }) => {
  const name = async (text: string) => {
    await page.getByRole("dialog").getByRole("textbox").fill(text);
    await page.keyboard.press("Enter");
  };
  const fromMenu = async (file: string, item: string) => {
    await page.getByRole("navigation", { name: "Files" }).getByText(file).click({ button: "right" });
    await page.getByRole("menuitem", { name: item }).click();
  };
  studio.write("a.smv", MODEL);
  await studio.start("a.smv");
  await append(page, "-- copy");
  await page.getByRole("button", { name: "Save as" }).click();
  await name("b.smv");
  await fromMenu("b.smv", "Rename");
  await name("c.smv");
  await expect(page.getByRole("tab", { name: "c.smv" })).toBeVisible();
  expect([studio.read("a.smv"), studio.read("c.smv")]).toEqual([MODEL, `${MODEL}-- copy`]);
  await append(page, " unsaved");
  await fromMenu("c.smv", "Delete");
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect.poll(() => existsSync(join(studio.folder, "c.smv"))).toBe(false);
  const [moment] = readdirSync(join(studio.folder, ".fusee/deleted"));
  expect(studio.read(`.fusee/deleted/${moment}/c.smv`)).toContain("-- copy");
  expect(studio.read(`.fusee/deleted/${moment}/c.smv.unsaved`)).toContain("-- copy unsaved");
});

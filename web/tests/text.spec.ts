import type { Page } from "@playwright/test";
import { expect, test } from "./studio";

const MODEL = "MODULE cell\nVAR full : boolean; -- holds a token\nMODULE main\nVAR one : cell;\n";
const editor = (page: Page) => page.getByRole("textbox", { name: "Text" });

async function atEnd(page: Page) {
  await editor(page).click();
  await page.keyboard.press("ControlOrMeta+End");
}

test("mixed line ends outlast editing, and undoing goes through the document", async ({ page, studio }) => {
  const mixed = "MODULE main\r\nVAR a : boolean;\nVAR b : boolean;\r\n";
  studio.write("a.smv", mixed);
  await studio.start("a.smv");
  await atEnd(page);
  await page.keyboard.insertText("INIT a\nINIT b");
  await studio.save();
  expect(studio.read("a.smv")).toBe(`${mixed}INIT a\r\nINIT b`);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(editor(page)).not.toContainText("INIT");
});

test("a text is coloured, completed and explained, and its errors are underlined", async ({ page, studio }) => {
  studio.write("a.smv", MODEL);
  await studio.start("a.smv");
  await expect(editor(page).locator(".token-keyword").first()).toHaveText("MODULE");
  await atEnd(page);
  await page.keyboard.type("INIT one.");
  await expect(page.getByRole("option")).toHaveText([/^full/]);
  await page.keyboard.press("Tab");
  await page.keyboard.type(" & nobody ");
  await expect(editor(page)).toContainText("INIT one.full & nobody");
  await expect(editor(page).locator(".cm-lintRange-error")).toHaveText("nobody");
  await editor(page).locator(".token-type", { hasText: "cell" }).last().hover();
  await expect(page.getByRole("tooltip")).toHaveText("modulecell");
});

test("a definition is found in an imported file", async ({ page, studio }) => {
  studio.example("crossroads");
  await studio.start("crossroads/Light.gcd");
  await editor(page)
    .getByText("Lamps", { exact: true })
    .click({ modifiers: ["ControlOrMeta"] });
  await expect(page.getByRole("tab", { name: "Signals.gcd" })).toBeVisible();
  await expect.poll(() => page.evaluate(() => getSelection()?.toString())).toBe("Lamps");
});

test("a label is coloured, and completed with the locals of its template", async ({ page, studio }) => {
  const template = (name: string, clock: string) =>
    `<template><name>${name}</name><declaration>clock ${clock};</declaration>
    <location id="${name}" x="0" y="0"><label kind="invariant" x="20" y="20">${clock} &lt; 5</label></location>
    <init ref="${name}"/></template>`;
  studio.write("a.xml", `<nta>${template("P", "timer")}${template("Q", "time")}<system>system P, Q;</system></nta>`);
  await studio.start("a.xml");
  await page.getByRole("img", { name: "timer < 5" }).dblclick();
  await expect(page.locator(".text-editor.inline:focus-within .token-number")).toHaveText("5");
  await page.keyboard.type(" && tim");
  await expect(page.getByRole("option", { name: /^tim/ })).toHaveText(["timerclock"]);
  await page.keyboard.press("Tab");
  await page.keyboard.type(" < 4\n");
  await studio.save();
  expect(studio.read("a.xml")).toContain("timer &lt; 5 &amp;&amp; timer &lt; 4<");
});

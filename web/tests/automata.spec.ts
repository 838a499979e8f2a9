import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { Drawing, middleOf } from "./drawing";
import { type Studio, expect, program, test } from "./studio";

const LIGHTS = "traffic-lights.xml";

function verdicts(studio: Studio, file: string, ...queries: string[]): string[] {
  const options = ["check", join(studio.folder, file), "--json", ...queries.flatMap((query) => ["-q", query])];
  const { results } = JSON.parse(spawnSync(program, options, { encoding: "utf8" }).stdout);
  return results.map(({ verdict }: { verdict: string }) => verdict);
}

async function openLights(studio: Studio) {
  studio.example(LIGHTS);
  await studio.start(LIGHTS);
  return new Drawing(studio.page);
}

test("start → end is drawn from nothing, and its end is reachable", async ({ page, studio }) => {
  const drawing = new Drawing(page);
  await studio.start();
  await drawing.newFile("first");
  await drawing.rename("id0", "start");
  await drawing.addLocation("end", "start", 200, 0);
  await studio.save();
  expect(verdicts(studio, "first.xml", "E<> Process.end")).toEqual(["fails"]);
  await drawing.addEdge("start", "end");
  await studio.save();
  expect(verdicts(studio, "first.xml", "E<> Process.end")).toEqual(["holds"]);
});

test("an error shows on its label while it is typed, and leads back to it", async ({ page, studio }) => {
  const drawing = await openLights(studio);
  await drawing.part("Guard other == 0").dblclick();
  await expect(drawing.surface.getByRole("textbox")).toBeFocused();
  await page.keyboard.type(" && y > 1 ");
  const guard = drawing.surface.getByRole("img", { name: "Guard other == 0 && y > 1" });
  await expect(guard).toHaveAttribute("aria-invalid", "true");
  await expect(drawing.surface.getByRole("paragraph").first()).toContainText("`y` is not declared");
  await expect(drawing.inspector.getByRole("region", { name: "Problems" })).toContainText("`y`");
  await expect(drawing.outline.getByRole("img", { name: "error" })).toHaveCount(1);
  await drawing.open("Global declarations");
  await page.getByRole("button", { name: "Problems", exact: true }).click();
  await page.getByRole("region", { name: "Problems", exact: true }).getByRole("button").first().click();
  await expect(drawing.inspector.locator("header")).toContainText("Edge Red_requested → Green");
  await drawing.write("Guard", "other == 0");
  await expect(drawing.outline.getByRole("img", { name: "error" })).toHaveCount(0);
  await expect(page.getByRole("img", { name: "unsaved" })).toHaveCount(0);
});

test("markup in names and labels stays text", async ({ page, studio }) => {
  const [drawing, markup] = [await openLights(studio), `</name><img src="x"><b>&amp;]]>`];
  await drawing.part("Location Green").click();
  await drawing.write("Name", markup);
  await drawing.write("Comment", markup);
  await expect(drawing.part(`Comment ${markup}`)).toContainText(markup);
  await studio.save();
  await page.reload();
  await expect(drawing.part(`Name ${markup}`)).toContainText(markup);
  await expect(page.locator("main img")).toHaveCount(0);
});

test("a move takes labels along, and undoing it gives the same bytes", async ({ page, studio }) => {
  const drawing = await openLights(studio);
  const [before, from] = [studio.read(LIGHTS), await middleOf(drawing.part("Location Green"))];
  await page.mouse.click(from.x, from.y);
  await page.keyboard.press("Shift+ArrowDown");
  await page.keyboard.press("ArrowRight");
  await expect(page.getByRole("img", { name: "unsaved" })).toHaveCount(1);
  await studio.save();
  await expect.poll(() => studio.read(LIGHTS)).toContain(`<location id="id2" x="307" y="187" color="#00ff00">`);
  expect(studio.read(LIGHTS)).toContain(`<name x="290" y="208">Green</name>`);
  await drawing.drag(await middleOf(drawing.part("Location Green")), { x: from.x - 80, y: from.y + 120 });
  await expect(page.getByRole("img", { name: "unsaved" })).toHaveCount(1);
  await studio.save();
  const [, x, y] = /id="id2" x="(\d+)" y="(\d+)"/.exec(studio.read(LIGHTS))!.map(Number);
  expect([x! % 17, y! % 17, y! > 187]).toEqual([0, 0, true]);
  const undo = page.getByRole("button", { name: "Undo" });
  while (await undo.isEnabled()) await page.keyboard.press("ControlOrMeta+z");
  await studio.save();
  expect(studio.read(LIGHTS)).toBe(before);
});

test("a rubber band selects what is then copied, pasted and deleted", async ({ page, studio }) => {
  const drawing = await openLights(studio);
  const [left, right] = [
    await middleOf(drawing.part("Location Red_idle")),
    await middleOf(drawing.part("Location Red_requested")),
  ];
  await drawing.drag({ x: left.x - 70, y: left.y - 90 }, { x: right.x + 40, y: right.y + 30 });
  await expect(drawing.inspector).toContainText("3 selected");
  await page.keyboard.press("ControlOrMeta+c");
  await page.keyboard.press("ControlOrMeta+v");
  await expect(drawing.part("Edge Red_idle_2 → Red_requested_2")).toBeAttached();
  await expect(drawing.part("Update mine = 1")).toHaveCount(2);
  await page.keyboard.press("Delete");
  await expect(drawing.part("Update mine = 1")).toHaveCount(1);
  await expect(page.getByRole("img", { name: "unsaved" })).toHaveCount(0);
});

test("edges are drawn from a port, bent, reconnected, and kept apart", async ({ page, studio }) => {
  const drawing = await openLights(studio);
  const [idle, green] = [
    await middleOf(drawing.part("Location Red_idle")),
    await middleOf(drawing.part("Location Green")),
  ];
  await page.mouse.move(green.x, green.y);
  await drawing.drag(await middleOf(drawing.surface.locator(".port")), idle);
  await expect(drawing.inspector).toContainText("Edge Green → Red_idle");
  await drawing.addEdge("Red_idle", "Green");
  const [there, back] = [drawing.part("Edge Red_idle → Green"), drawing.part("Edge Green → Red_idle")];
  await expect(there.locator(".line")).toHaveAttribute("d", /Q/);
  await expect(back.locator(".line")).not.toHaveAttribute("d", /Q/);
  await drawing.drag(
    await middleOf(drawing.part("Target of the edge")),
    await middleOf(drawing.part("Location Yellow")),
  );
  await expect(drawing.part("Edge Red_idle → Yellow")).toBeAttached();
  const middle = { x: (idle.x + green.x) / 2, y: (idle.y + green.y) / 2 };
  await drawing.drag(middle, { x: middle.x - 40, y: middle.y + 40 });
  await expect(back.locator(".line")).toHaveAttribute("d", /Q/);
  await drawing.addEdge("Green", "Green");
  await drawing.part("Location Yellow").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Make committed" }).click();
  await page.keyboard.press("i");
  await expect(drawing.inspector.getByRole("button", { name: "Initial" })).toHaveAttribute("aria-pressed", "true");
  await studio.save();
  expect(studio.read(LIGHTS)).toMatch(/<committed\/>\s*<\/location>\s*<init ref="id3"\/>/);
  expect(studio.read(LIGHTS).match(/<nail /g)).toHaveLength(4);
});

test("a drawing without coordinates is laid out, and the file only changes with an edit", async ({ page, studio }) => {
  studio.example(LIGHTS);
  studio.write(LIGHTS, studio.read(LIGHTS).replace(/ [xy]="[^"]*"/g, ""));
  await studio.start(LIGHTS);
  const drawing = new Drawing(page);
  await drawing.part("Location Green").click();
  await expect(page.getByRole("img", { name: "unsaved" })).toHaveCount(0);
  await page.keyboard.press("u");
  await studio.save();
  await expect.poll(() => studio.read(LIGHTS).match(/<location id="id\d" .*x="\d+" y="\d+"/g)).toHaveLength(4);
});

test("a file that is not well-formed opens as text, and as a drawing once it is mended", async ({ page, studio }) => {
  studio.write("cut.xml", `<nta><template><name>P</name><location id="a" x="0" y="0"/></template>`);
  await studio.start("cut.xml");
  await expect(page.getByRole("alert")).toContainText("the file ends before its XML is complete");
  await page.getByRole("textbox", { name: "Text" }).click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.insertText("</nta>");
  await page.getByRole("button", { name: "Show the drawing" }).click();
  await expect(new Drawing(page).part("Location a")).toBeVisible();
});

// Whole tasks, from an empty folder, as a new user does them.
import { readdirSync } from "node:fs";
import type { Page } from "@playwright/test";
import { ask, forbid } from "./asking";
import { Drawing } from "./drawing";
import { expect, test } from "./studio";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const trace = (page: Page) => page.getByRole("listbox", { name: "Trace" });

test("start → end is drawn, stepped, checked and replayed", async ({ page, studio }) => {
  const drawing = new Drawing(page);
  await studio.start();
  await drawing.newFile("first");
  await drawing.rename("id0", "start");
  await drawing.addLocation("end", "start", 200, 0);
  await drawing.addEdge("start", "end");

  await studio.mode("Simulate");
  await page.getByRole("option", { name: "start → end" }).dblclick();
  await expect(page.getByText("Step 1 of 1", { exact: true })).toBeVisible();
  await button(page, "Restart").click();

  await studio.mode("Verify");
  const reached = await ask(page, "E<> Process.end");
  await expect(reached).toContainText("holds after 1 step");
  await reached.getByRole("button", { name: "Trace" }).click();
  await expect(trace(page).getByRole("option", { selected: true })).toContainText("start → end");
});

test("two lights from one template are never both green, but can get stuck", async ({ page, studio }) => {
  const drawing = new Drawing(page);
  await studio.start();
  await drawing.newFile("lights");
  await drawing.outline.getByRole("button", { name: "Template", exact: true }).dblclick();
  await drawing.answer("Light");
  await drawing.write("Parameters", "int[0,1] &mine, int[0,1] &other");
  await drawing.rename("id0", "Idle");
  await drawing.addLocation("Asked", "Idle", 240, 0);
  await drawing.addLocation("Green", "Idle", 120, 200);
  await drawing.write("Invariant", "x <= 30");
  await drawing.addEdge("Idle", "Asked", { Update: "mine = 1" });
  await drawing.addEdge("Asked", "Green", { Guard: "other == 0", Update: "x = 0" });
  await drawing.addEdge("Green", "Idle", { Guard: "x >= 10", Update: "mine = 0" });
  await drawing.open("Declarations of Light");
  await drawing.write("Local declarations", "clock x;");
  await drawing.open("Global declarations");
  await drawing.write("Global declarations", "int[0,1] a, b;");
  await drawing.open("System declarations");
  await expect(page.getByRole("textbox", { name: "System declarations" })).toContainText("Process = Light();");
  await drawing.write("System declarations", "North = Light(a, b); East = Light(b, a); system North, East;");

  await studio.mode("Verify");
  await expect(await forbid(page, ["North.Green", "East.Green"])).toContainText(/time\.holds/);
  await expect(await ask(page, "E<> East.Green")).toContainText("holds");
  const stuck = await ask(page, "A[] not deadlock");
  await expect(stuck).toContainText("fails after 2 steps");
  await stuck.getByRole("button", { name: "Trace" }).click();
  await expect(trace(page).getByRole("option")).toHaveText([/Start/, /Idle → Asked/, /Idle → Asked/]);
  await expect(page.getByRole("region", { name: "Why not" })).toContainText("is false");
  await trace(page).press("Home");
  await expect(page.getByRole("list", { name: "Values" })).toContainText("a = 0");
});

test("the crossroads is found faulty, repaired, proved, and turned into Java with a test", async ({ page, studio }) => {
  await studio.start();
  await button(page, "Crossroads Statecharts with a fault to find").click();
  await studio.mode("Verify");
  const safe = await forbid(page, ["mainLight.colour.Green", "sideLight.colour.Green"]);
  await expect(safe).toContainText("fails after");

  await safe.getByRole("button", { name: "Trace" }).click();
  const green = page.getByRole("region", { name: "Statecharts" }).getByRole("img", { name: "state Green" });
  const lit = green.and(page.locator("[aria-current=true]"));
  await expect(lit).toHaveCount(2);
  await button(page, "Back").click();
  await expect(lit).toHaveCount(0);

  await studio.mode("Verify");
  await button(page, "Keep as a test…").click();
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").getByRole("button", { name: "Generate" }).click();
  await expect(page.getByRole("list", { name: "Written files" })).toContainText(".java");
  await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();

  await studio.mode("Edit");
  const text = page.getByRole("textbox", { name: "Text" });
  const retype = async (line: string, typed: string) => {
    await text.getByText(line).click();
    await page.keyboard.press("End");
    await page.keyboard.press("Shift+Home");
    await page.keyboard.insertText(typed);
  };
  const interrupt = "when police.interrupt / raise warning.interrupt;";
  await retype(
    "transition from Running to Running",
    `transition from Running to Paused ${interrupt}\n\ttransition from Paused to Running ${interrupt}`,
  );
  await retype("initial powerOn", "initial powerOn\n\t\tstate Paused");
  await studio.mode("Verify");
  await expect(safe).toContainText("stale");
  await safe.getByRole("button", { name: "Check" }).click();
  await expect(safe.getByRole("img", { name: "holds" })).toBeVisible();

  await studio.mode("Edit");
  await button(page, "Generate code").click();
  await page.getByRole("dialog").getByRole("button", { name: "Generate" }).click();
  await expect(page.getByRole("list", { name: "Written files" })).toContainText("Controller.java");
  const written = readdirSync(studio.folder, { recursive: true, encoding: "utf8" });
  expect(studio.read(written.find((path) => path.endsWith("/Controller.java"))!)).toContain("Paused");
});

test("a probability is plotted, and a finding of the sanity checks leads to its trace", async ({ page, studio }) => {
  await studio.start();
  await page.getByRole("button", { name: "Bouncing ball" }).click();
  await studio.mode("Verify");
  await expect(await ask(page, "Pr[<=11](<> Ball.Resting)")).toContainText("95% confidence");
  await expect(page.getByRole("figure", { name: "Histogram" }).locator("canvas")).toBeVisible();

  await page.getByRole("button", { name: "New file" }).click();
  await page.getByRole("button", { name: "Traffic lights" }).click();
  await expect(page.getByRole("tab", { name: "traffic-lights.xml" })).toBeVisible();
  await studio.mode("Sanity");
  await button(page, "Run the checks").click();
  await button(page, "Trace").click();
  await expect(trace(page).getByRole("option")).toHaveCount(3);
  await studio.mode("Sanity");
  await page.getByRole("button", { name: "can get stuck in Red_requested" }).click();
  await expect(new Drawing(page).inspector).toContainText("can get stuck");
});

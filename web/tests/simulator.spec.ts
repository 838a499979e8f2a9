import { spawnSync } from "node:child_process";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { type Studio, expect, program, test } from "./studio";

const options = (page: Page) => page.getByRole("listbox", { name: "Enabled transitions" }).getByRole("option");
const trace = (page: Page) => page.getByRole("listbox", { name: "Trace" });
const values = (page: Page) => page.getByRole("list", { name: "Values" });
const whyNot = (page: Page) => page.getByRole("region", { name: "Why not" });
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const isAt = (page: Page, row: number, last: number) =>
  expect(page.getByText(`Step ${row} of ${last}`, { exact: true })).toBeVisible();
const take = (page: Page, text: string) => options(page).filter({ hasText: text }).first().dblclick();

async function simulate(studio: Studio, file: string) {
  await studio.start(file);
  await studio.mode("Simulate");
  await isAt(studio.page, 0, 0);
}

/** Saves the run, forgets it, and loads it again. */
async function roundTrip({ page, folder }: Studio, format: string, steps: number) {
  await button(page, "Export trace").click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText(`(.${format})`).click()]);
  const path = join(folder, "..", download.suggestedFilename());
  await download.saveAs(path);
  await button(page, "Restart").click();
  await isAt(page, 0, 0);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Load trace").click()]);
  await chooser.setFiles(path);
  await isAt(page, 0, steps);
  await expect(options(page).first()).toBeVisible();
}

test("automata are stepped, explained, branched, saved and loaded", async ({ page, studio }) => {
  studio.example("fischer.xml");
  await simulate(studio, "fischer.xml");
  await take(page, "P(2): Idle → Request");
  await options(page).filter({ hasText: "P(2): Request → Wait" }).click();
  await page.getByLabel("Delay").fill("3");
  await page.keyboard.press("Enter");
  await expect(page.getByText("not possible after a delay of 3")).toBeVisible();
  await page.getByLabel("Delay").fill("1.5");
  await page.keyboard.press("Enter");
  await expect(values(page)).toContainText("P(1).x = 3/2");
  await expect(whyNot(page)).toContainText("the guard lock == 0 is false, with lock = 2");
  await expect(whyNot(page)).toContainText("P(1) is in Idle");
  await trace(page).press("ArrowUp");
  await expect(values(page)).toContainText("lock = 0");
  await take(page, "P(1): Idle → Request");
  await expect(trace(page).getByRole("option")).toHaveText([/Start/, /P\(2\): Idle/, /P\(1\): Idle/]);
  await roundTrip(studio, "xtr", 2);
  await roundTrip(studio, "json", 2);
});

const RACE = `clock x, y; int[0,1] n;
process P() { state a, b { y <= 0 }, c, d; init a;
trans a -> b { assign y = 0; }, b -> c { guard x >= 5; }, c -> d { assign n = n + 2; }; }
system P;`;

test("symbolic time offers what other delays allow, and an edit keeps what still replays", async ({ page, studio }) => {
  studio.write("race.xta", RACE);
  await simulate(studio, "race.xta");
  await take(page, "a → b");
  await expect(page.getByRole("alert")).toContainText("Deadlock");
  await expect(whyNot(page)).toContainText("time is stopped by the invariant y <= 0");
  await button(page, "Symbolic").click();
  await expect(values(page)).toContainText("x ≥ 0");
  await take(page, "b → c");
  await expect(values(page)).toContainText("x − y ≥ 5");
  studio.write("race.xta", RACE.replace("x >= 5", "x >= 6"));
  await expect(page.getByText("1 of 2 steps are kept")).toBeVisible();
  await take(page, "b → c");
  await take(page, "c → d");
  await expect(page.getByRole("alert")).toContainText("Run-time error race.xta:3");
});

test("statecharts take events and time", async ({ page, studio }) => {
  studio.example("crossroads");
  await simulate(studio, "crossroads/Crossroads.gcd");
  await expect(whyNot(page)).toContainText("the timeout phaseEnd is due in 1000 ms");
  await expect(whyNot(page)).toContainText("the event police.interrupt is absent");
  await take(page, "when a timeout is due");
  await expect(trace(page)).toContainText("AllRed → MainGoes");
  await page.getByLabel("Explained process").selectOption("sideLight");
  await expect(whyNot(page)).toContainText("the event control.advance is absent");
  await page.getByLabel("Explained process").selectOption("mainLight");
  await expect(whyNot(page)).not.toContainText("control.advance");
  await take(page, "police.interrupt");
  await isAt(page, 2, 2);
  await button(page, "Back").click();
  await page.getByLabel("Number of steps").fill("20");
  await button(page, "Random steps").click();
  await isAt(page, 21, 21);
  await roundTrip(studio, "get", 21);
});

test("SMV takes offered and chosen steps", async ({ page, studio }) => {
  studio.example("arbiter.smv");
  await simulate(studio, "arbiter.smv");
  await page.getByText("Choose values").click();
  await page.getByRole("combobox", { name: "left.state" }).selectOption("waiting");
  await button(page, "Take").click();
  await isAt(page, 1, 1);
  await options(page).first().click();
  await page.keyboard.press("Enter");
  await expect(values(page)).toContainText("left.state = using");
  await roundTrip(studio, "xml", 2);
  await button(page, "Play").click();
  await expect(page.getByText(/^Step [3-9] of/)).toBeVisible();
  await button(page, "Pause").click();
});

test("a counterexample is loaded with its loop", async ({ page, studio }) => {
  studio.example("arbiter.smv");
  spawnSync(program, ["check", "arbiter.smv", "--only", "2", "--save-trace", "run.json"], { cwd: studio.folder });
  await simulate(studio, "arbiter.smv");
  await page.locator("input[type=file]").setInputFiles(join(studio.folder, "run.json"));
  await expect(page.getByRole("region", { name: "Opened trace" })).toContainText("and so on for ever");
  await expect(trace(page)).toContainText("loop");
  await options(page).first().dblclick();
  await isAt(page, 1, 1);
  await expect(trace(page)).not.toContainText("loop");
});

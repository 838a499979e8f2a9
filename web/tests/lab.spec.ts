import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, program, test } from "./studio";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const row = (page: Page, name: string) => page.getByRole("group", { name, exact: true });
const why = (page: Page) => page.getByRole("region", { name: "Why" });
const isJudged = (page: Page, id: string, name: string) =>
  expect(row(page, `Requirement ${id}`).getByRole("img", { name })).toBeVisible();

async function drag(page: Page, name: string, from: number, to = from) {
  const steps = Number(await page.getByLabel("Steps", { exact: true }).inputValue());
  const { x, y, width, height } = (await row(page, name).locator("canvas").boundingBox())!;
  await page.mouse.move(x + ((from + 0.5) * width) / steps, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + ((to + 0.5) * width) / steps, y + height / 2, { steps: 3 });
  await page.mouse.up();
}

async function type(page: Page, label: string, text: string) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Tab");
}

async function require(page: Page, sentence: string) {
  await button(page, "Add a requirement").click();
  await expect(page.getByLabel("Sentence")).toBeFocused();
  await page.keyboard.type(sentence);
  await expect(page.getByRole("list", { name: "Requirements" })).toContainText(sentence);
  await button(page, "Open in the lab").click();
}

async function exported(page: Page): Promise<string> {
  await button(page, "Export").click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("This trace as JSON").click()]);
  return readFileSync(await download.path(), "utf8");
}

const upload = (page: Page, name: string, text: string) =>
  page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

test("a deadline is met and missed by painting, and the trace survives an export", async ({ page, studio }) => {
  studio.write("ac.fretish", "# The aircraft.\n");
  await studio.start("ac.fretish");
  await require(page, "When in takeoff mode, the AC shall within 10 seconds satisfy TAKEOFF");
  await isJudged(page, "R1", "holds");
  await type(page, "Steps", "40");
  await drag(page, "takeoff", 5, 30);
  await isJudged(page, "R1", "fails");
  await drag(page, "TAKEOFF", 13, 30);
  await isJudged(page, "R1", "holds");
  await drag(page, "TAKEOFF", 13, 20);
  await expect(why(page)).toContainText("within 10 seconds, by step 15");
  await drag(page, "Requirement R1", 8);
  await expect(why(page)).toContainText(/from step 8 on.*by step 18/s);
  await button(page, "Past").click();
  await drag(page, "Requirement R1", 16);
  await expect(why(page)).toContainText(/up to step 16.*by step 15/s);

  const before = await exported(page);
  await button(page, "Clear").click();
  await isJudged(page, "R1", "holds");
  await upload(page, "bad.csv", "takeoff,TAKEOFF\n1,0\nmaybe,0\n");
  await expect(page.getByText("bad.csv, line 3")).toBeVisible();
  await upload(page, "trace.json", before);
  await button(page, "Replace").click();
  await isJudged(page, "R1", "fails");
  expect(await exported(page)).toBe(before);

  await type(page, "Steps", "4");
  await isJudged(page, "R1", "holds");
  await page.reload();
  await studio.mode("Lab");
  await type(page, "Steps", "40");
  expect(await exported(page)).toBe(before);

  const regression = async (expected: string) => {
    await page.getByLabel("Expected verdict").selectOption(expected);
    await studio.save();
    return spawnSync(program, [
      "monitor",
      join(studio.folder, "ac.fretish"),
      "--trace",
      join(studio.folder, "ac.traces.json"),
    ]).status;
  };
  expect([await regression("fails"), await regression("holds")]).toEqual([0, 1]);
  expect(studio.read("ac.fretish")).toMatch(/^# The aircraft.\nR1: When in takeoff/);
});

test("a log is not made up, and a trace keeps its clock and its link", async ({ page, studio }) => {
  studio.write(
    "t.fretish",
    "R1: the c shall\n  # agreed\n  within 1 second satisfy ok\nR2: the c shall always satisfy !other\n  parent: R1\n",
  );
  await studio.start("t.fretish");
  await button(page, "Open in the lab").click();
  await type(page, "Length of a step", "100ms");
  await drag(page, "ok", 5, 8);
  await isJudged(page, "R1", "holds");
  await page.getByLabel("Expected verdict").selectOption("holds");
  await page.getByLabel("Show a requirement").selectOption("R2");
  await upload(page, "log.csv", "time,ok,Other\n0,0,1\n0.1,0,1\n");
  await expect(row(page, "Requirement R2")).toContainText("did you mean `Other`");
  await type(page, "Steps", "100");
  await expect(page.getByRole("alert")).toContainText("no time stamps");
  await button(page, "Delete the trace").click();

  await studio.mode("Edit");
  await type(page, "Id", "SAFE");
  await expect.poll(async () => (await studio.save(), studio.read("t.traces.json"))).toContain("SAFE");
  expect(studio.read("t.fretish")).toMatch(/# agreed\nSAFE: [^]*parent: SAFE/);
  const monitored = spawnSync(program, ["monitor", "t.fretish", "--trace", "t.traces.json"], { cwd: studio.folder });
  expect([monitored.status, String(monitored.stdout)]).toEqual([0, expect.stringContaining("2 hold")]);
});

test("a comparison follows its number", async ({ page, studio }) => {
  studio.write("p.fretish", "");
  await studio.start("p.fretish");
  await require(page, "the valve shall never satisfy pressure > 5");
  const comparison = row(page, "pressure > 5").locator("output");
  await expect(comparison).toHaveText("false");
  await type(page, "Value of pressure", "5.5");
  await expect(comparison).toHaveText("true");
  await isJudged(page, "R1", "fails");
  await button(page, "Undo").click();
  await isJudged(page, "R1", "holds");
  await button(page, "More").click();
  await page.getByText("Show me a violating trace").click();
  await isJudged(page, "R1", "fails");
  await button(page, "More").click();
  await page.getByText("Repair with the fewest changes").click();
  await isJudged(page, "R1", "holds");
});

test("a conflict is found once the roles are set, and opens in the lab", async ({ page, studio }) => {
  const requirements = [
    "upon start Mixer shall for 2 ticks satisfy valve",
    "whenever !start Mixer shall immediately satisfy !valve",
  ];
  studio.write(
    "mixer.json",
    JSON.stringify(requirements.map((fulltext, at) => ({ reqid: `M${at + 1}`, fulltext, own: "kept" }))),
  );
  await studio.start("mixer.json");
  for (const [label, word] of Object.entries({ "Role of start": "input", "Role of valve": "output" })) {
    await page.getByLabel(label).selectOption(word);
    await expect(page.getByRole("img", { name: "unsaved" })).toBeVisible();
  }
  await studio.save();
  expect(JSON.parse(studio.read("mixer.json")).requirements[1].own).toBe("kept");
  await studio.mode("Realize");
  await button(page, "Check realizability").click();
  await expect(page.getByRole("region", { name: "Mixer" })).toContainText("unrealizable");
  await button(page, "Conflict 1").click();
  await expect(button(page, "Past")).toHaveAttribute("aria-pressed", "true");
  await expect(page.getByRole("group", { name: "Requirement M" })).toHaveCount(2);
  await expect(why(page)).toContainText("fails on the whole trace");
});

test("a failing cell of the voting system plays on its diagram", async ({ page, studio }) => {
  studio.example("voting");
  await studio.start("voting/voting.conf");
  await studio.mode("System");
  await button(page, "Constants").click();
  await page.getByLabel("Constant", { exact: true }).fill("DELAY");
  await page.getByLabel("Value").fill("1");
  await page.keyboard.press("Enter");
  await button(page, "Check all").click();
  await expect(page.getByRole("row").last()).toContainText("✓");
  await expect(button(page, "Check all")).toBeVisible();
  await button(page, "3 fails, BOILER=3, seen from division 1").click();
  await expect(button(page, "SENSING_DIV3, failed")).toBeVisible();
  await expect(page.getByRole("region", { name: "Counterexample" })).toContainText("failed: division 3 of BOILER");
  await button(page, "VOTING_DIV1").click();
  await button(page, "Play").click();
  await expect(page.getByRole("region", { name: "Block VOTING_DIV1" })).toContainText(", sent");
  await page.getByRole("button", { name: "← SENSING_DIV3.HIGH" }).click();
  await expect(page.getByRole("region", { name: "Block SENSING_DIV3" })).toBeVisible();

  await button(page, "Pause").click();
  await button(page, "VOTING_DIV1").click();
  await page.getByLabel("Step", { exact: true }).fill("0");
  await page
    .getByRole("button", { name: /^TRIP (true|false)/ })
    .first()
    .click();
  const causes = page.getByRole("region", { name: "Causes" });
  await causes.getByRole("button", { name: "memory.OUT" }).click();
  await causes.getByRole("button", { name: "majority.OUT" }).click();
  await causes
    .getByRole("button", { name: /VOTE\d = / })
    .first()
    .click();
  await expect(causes).toContainText(/because.*(SENSING_DIV|DELAY)/);

  await studio.mode("Verify");
  await button(page, "Check all").click();
  await page.getByRole("listitem").filter({ hasText: "fails after" }).first().click();
  await expect(page.getByRole("figure", { name: "Waveforms" })).toContainText("SHUTDOWN_DIV");
});

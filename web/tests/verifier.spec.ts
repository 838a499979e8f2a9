import { ask, queries, query } from "./asking";
import { expect, test } from "./studio";

const COUNTER = `int[0,2000000000] n;
process P() { state a; init a; trans a -> a { guard n < 2000000000; assign n++; }; }
system P;
`;

test("queries are added, commented, moved and deleted, and go stale with the model", async ({ page, studio }) => {
  studio.write("m.smv", "MODULE main\nVAR a : boolean;\n");
  await studio.start("m.smv");
  await studio.mode("Verify");
  await expect(await ask(page, "AG a")).toContainText("fails");
  await expect(await ask(page, "AG EF a")).toContainText("holds");
  await page.getByRole("textbox", { name: "Comment" }).fill("<b>it can recover</b>");
  await page.keyboard.press("ControlOrMeta+s");
  await expect.poll(() => studio.read("m.smv")).toContain("-- <b>it can recover</b>\nCTLSPEC AG EF a");
  await query(page, "AG EF a").getByRole("button", { name: "Move up" }).click();
  await expect(queries(page)).toHaveText([/AG EF a<b>it can recover<\/b>holds/, /AG afails/]);

  await studio.mode("Edit");
  await page.getByRole("textbox", { name: "Text" }).click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.insertText("INVAR a");
  await studio.mode("Verify");
  await expect(queries(page)).toHaveText([/stale/, /stale/]);
  await page.getByRole("button", { name: "Check all" }).click();
  await expect(queries(page)).toHaveText([/<\/b>holds/, /AG aholds/]);
  await query(page, "AG EF a").getByRole("button", { name: "Delete" }).click();
  await expect(queries(page)).toHaveText([/AG aholds/]);
});

test("a running check shows progress, blocks no editing, and can be stopped", async ({ page, studio }) => {
  studio.write("m.xta", COUNTER);
  await studio.start("m.xta");
  await studio.mode("Verify");
  await expect(await ask(page, "A[] n >= 0")).toContainText(/[\d,]+ states/);
  await studio.mode("Edit");
  await page.getByRole("textbox", { name: "Text" }).click();
  await page.keyboard.type("// meanwhile");
  await studio.save();
  expect([studio.read("m.xta"), studio.read("m.q")]).toEqual([`${COUNTER}// meanwhile`, "A[] n >= 0\n"]);
  await studio.mode("Verify");
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(queries(page)).toContainText("unknown");
});

test("what is typed stays with its query, and the file of queries follows its model", async ({ page, studio }) => {
  studio.write("m.xta", COUNTER);
  studio.write("m.q", "E<> n == 0\nE<> n == 1\n");
  await studio.start("m.xta");
  await studio.mode("Verify");
  const formula = page.getByRole("textbox", { name: "Formula" });
  await query(page, "n == 1").click();
  await formula.fill("E<> n == 2");
  studio.write("m.q", "E<> true\nE<> n == 0\nE<> n == 1\n");
  await expect(queries(page)).toHaveCount(3);
  await page.reload();
  await studio.mode("Verify");
  await query(page, "n == 1").click();
  await formula.press("Enter");
  await expect(queries(page)).toHaveText([/true/, /n == 0/, /n == 2holds/]);

  await query(page, "true").hover();
  await query(page, "true").getByRole("button", { name: "Delete" }).dblclick();
  await expect(queries(page)).toHaveCount(2);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(queries(page)).toHaveCount(3);
  await page.getByRole("button", { name: "Save as" }).click();
  await page.getByRole("dialog").getByRole("textbox").fill("b.xta");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("tab", { name: "b.xta" })).toBeVisible();
  expect(studio.read("b.q")).toBe("E<> true\nE<> n == 0\nE<> n == 2\n");
});

test("an answer goes stale with an included file of any name", async ({ page, studio }) => {
  studio.write("m.smv", 'MODULE main\nVAR a : boolean;\n#include "defs.inc"\nINVARSPEC a\n');
  studio.write("defs.inc", "ASSIGN a := TRUE;\n");
  await studio.start("m.smv");
  await studio.mode("Verify");
  await page.getByRole("button", { name: "Check all" }).click();
  await expect(queries(page)).toHaveText(/aholds/);
  studio.write("defs.inc", "ASSIGN a := FALSE;\n");
  await expect(queries(page)).toHaveText(/staleholds/);
  studio.write("defs.inc", "ASSIGN b := FALSE;\n");
  await page.getByRole("button", { name: "Check all" }).click();
  await expect(page.getByRole("alert")).toContainText("`b`");
});

test("a mistake in a query is shown with it", async ({ page, studio }) => {
  studio.example("first.xml");
  await studio.start("first.xml");
  await studio.mode("Verify");
  await expect((await ask(page, "E<> Lamp.Of")).getByRole("img", { name: "error" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Query" })).toContainText("did you mean `Off`");
});

test("statistical queries draw their intervals while they run, and their plots", async ({ page, studio }) => {
  studio.example("bouncing.xta");
  await studio.start("bouncing.xta");
  await studio.mode("Verify");
  await expect(await ask(page, "Pr[<=12](<> Ball.Resting)")).toContainText("95% confidence");
  await expect(page.getByRole("figure", { name: "Histogram" }).locator("canvas")).toBeVisible();
  await ask(page, "simulate [<=12; 5] { height, bounces }");
  await expect(page.getByRole("figure", { name: "Trajectories" })).toContainText("heightbounces");
  await expect(await ask(page, "Pr[<=12; 1000000000](<> bounces > 3)")).toContainText(/after [\d,]+ runs/);
  await expect(page.getByRole("figure", { name: "Interval" })).toContainText(" to ");
});

test("checks of one's own are kept in the model, with their constants", async ({ page, studio }) => {
  studio.example("fischer.xml");
  await studio.start("fischer.xml");
  await studio.mode("Sanity");
  await page.getByLabel("Add a check").selectOption("invariant");
  await page.getByLabel("Condition").pressSequentially("N < 3");
  const verdict = async (word: string) => {
    await page.getByRole("button", { name: "Run the checks" }).click();
    const own = page.getByRole("list", { name: "Checks" }).getByRole("listitem").filter({ hasText: "condition=N < 3" });
    await expect(own.getByRole("img", { name: word })).toBeVisible();
  };
  await verdict("fails");
  await page.getByRole("button", { name: "Set a constant" }).click();
  await page.getByLabel("Constant", { exact: true }).fill("N");
  await page.getByLabel("Value").fill("2");
  await expect(page.getByText("stale: the model has changed")).toBeVisible();
  await verdict("holds");
  await studio.save();
  expect(studio.read("fischer.xml")).toMatch(/__spec[^]*"N": "2"[^]*"condition": "N &lt; 3"/);
});

import type { Page } from "@playwright/test";
import { expect, test } from "./studio";

const editor = (page: Page) => page.getByRole("textbox", { name: "Text" });
const diagram = (page: Page) => page.getByRole("region", { name: "Diagram" });
const element = (page: Page, name: string) => diagram(page).getByRole("button", { name, exact: true });
const selection = (page: Page) => page.evaluate(() => String(getSelection()));

const DOOR = `package door // größer 🚦
interface Handle { in event pull }
statechart Door [ port handle : provides Handle ] {
  region main { initial start  state Shut  state Open }
  transition from start to Shut
  transition from Shut to Open when handle.pull
}`.replaceAll("\n", "\r\n");

/** The second state is drawn above the first, unlike in an automatic layout. */
function drawnLamp(second = "On", hasLayout = true) {
  const view = (id: string, bounds: string, inner = "") =>
    `<children element="${id}">${inner}<layoutConstraint ${bounds}/></children>`;
  const views = view("entry", 'x="20" y="200"') + view("off", 'x="90" y="190"') + view("on", 'x="90" y="20"');
  return `<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xmlns:sgraph="http://www.yakindu.org/sct/sgraph/2.0.0" xmlns:notation="http://www.eclipse.org/gmf/runtime/1.0.2/notation">
<sgraph:Statechart name="Lamp" specification="interface:&#xA;in event press&#xA;var count : integer">
<regions xmi:id="main" name="main region">
  <vertices xsi:type="sgraph:Entry" xmi:id="entry"><outgoingTransitions target="off"/></vertices>
  <vertices xsi:type="sgraph:State" xmi:id="off" name="Off">
    <outgoingTransitions specification="press [count &lt; 3]" target="on"/>
  </vertices>
  <vertices xsi:type="sgraph:State" xmi:id="on" name="${second}" specification="press / count = 1"/>
</regions>
</sgraph:Statechart>
${hasLayout ? `<notation:Diagram>${view("main", 'x="0" y="0"', views)}</notation:Diagram>` : ""}
</xmi:XMI>`;
}

async function isAbove(page: Page, one: string, other: string) {
  return (await element(page, one).boundingBox())!.y < (await element(page, other).boundingBox())!.y;
}

test("the diagram follows typing, and stays where it is while the text has errors", async ({ page, studio }) => {
  studio.write("Door.gcd", DOOR);
  await studio.start("Door.gcd");
  await element(page, "state Open").click();
  await expect.poll(() => selection(page)).toBe("Open");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.type(" state Locked");
  await expect(element(page, "state Locked")).toHaveClass(/has-warning/);

  const before = await element(page, "state Shut").locator(".name").boundingBox();
  await page.keyboard.type(" oops");
  await expect(diagram(page).getByRole("note")).toContainText("Line 4: expected");
  expect(await element(page, "state Shut").locator(".name").boundingBox()).toEqual(before);
  await element(page, "Shut → Open").getByText("handle.pull").last().click();
  await expect.poll(() => selection(page)).toBe("transition from Shut to Open");
});

test("a composite leads to its channels, its ports and its components", async ({ page, studio }) => {
  studio.example("crossroads");
  await studio.start("crossroads/Crossroads.gcd");
  await element(page, "controller.main → mainLight.control").press("Enter");
  await expect.poll(() => selection(page)).toContain("controller.main] -o)- [mainLight.control");
  await element(page, "instance controller").dblclick();
  await expect(element(page, "shallow history lastPhase")).toBeVisible();
  await diagram(page).getByRole("tab", { name: "Crossroads" }).click();
  await element(page, "port sideLight.lamps").click();
  await expect(editor(page)).toContainText("statechart Light");
  await expect.poll(() => selection(page)).toBe("lamps");
  await expect(element(page, "state Blinking")).toBeVisible();
});

test("a Yakindu chart shows as it was drawn, and converts to text", async ({ page, studio }) => {
  studio.write("Lamp.sct", drawnLamp());
  await studio.start("Lamp.sct");
  await expect(element(page, "Off → On")).toContainText("press [count < 3]");
  expect(await isAbove(page, "state On", "state Off")).toBe(true);
  await page.getByRole("button", { name: "Automatic layout" }).click();
  await expect.poll(() => isAbove(page, "state Off", "state On")).toBe(true);
  await page.getByRole("button", { name: "Edit as text" }).click();
  await expect(editor(page)).toContainText("package lamp");
  expect(studio.read("Lamp.gcd")).toContain("statechart Lamp");

  const edited = `${studio.read("Lamp.gcd")}// mine\n`;
  studio.write("Lamp.gcd", edited);
  await page.getByRole("tab", { name: "Lamp.sct" }).click();
  await page.getByRole("button", { name: "Edit as text" }).click();
  await page.getByRole("button", { name: "Convert again" }).click();
  await expect(page.getByText("nothing is written")).toBeVisible();
  expect(studio.read("Lamp.gcd")).toBe(edited);
});

test("markup in a chart without a layout stays text", async ({ page, studio }) => {
  studio.write("Lamp.sct", drawnLamp("&lt;b>On&lt;/b>", false));
  await studio.start("Lamp.sct");
  await expect(element(page, "state <b>On</b>").locator(".name")).toHaveText("<b>On</b>");
  await expect(diagram(page).locator("b")).toHaveCount(0);
});

test("Java and tests are generated, but not over an edited file", async ({ page, studio }) => {
  studio.write("Door.gcd", DOOR);
  await studio.start("Door.gcd");
  const dialog = page.getByRole("dialog");
  const generate = async (what: string) => {
    await page.getByRole("button", { name: what }).click();
    await dialog.getByRole("button", { name: "Generate" }).click();
  };
  await generate("Generate tests");
  await expect(dialog).toContainText("1 test covers 1 of 1 goal.");
  await expect(dialog.getByRole("button", { name: /^test-gen.*\.java$/ })).toBeVisible();
  await dialog.getByRole("button", { name: "Close" }).click();

  await generate("Generate code");
  const link = dialog.getByRole("button", { name: /\/Door\.java$/ });
  const path = (await link.innerText()).trim();
  await link.click();
  await expect(page.getByRole("tab", { name: "Door.java" })).toBeVisible();
  expect(studio.read(path)).toContain("class Door");

  studio.write(path, "mine");
  await page.getByRole("tab", { name: "Door.gcd" }).click();
  await generate("Generate code");
  await expect(dialog.getByRole("alert")).toContainText("has been edited");
  expect(studio.read(path)).toBe("mine");
});

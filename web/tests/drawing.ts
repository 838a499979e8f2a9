// What a user does in the editor of timed automata.
import type { Locator, Page } from "@playwright/test";
import { expect } from "./studio";

export async function middleOf(thing: Locator) {
  await expect(thing).toBeAttached();
  const { x, y, width, height } = (await thing.boundingBox())!;
  return { x: x + width / 2, y: y + height / 2 };
}

export class Drawing {
  readonly surface: Locator;
  readonly inspector: Locator;
  readonly outline: Locator;

  constructor(private readonly page: Page) {
    this.surface = page.getByRole("application", { name: "Drawing" });
    this.inspector = page.getByRole("complementary", { name: "Inspector" });
    this.outline = page.getByRole("navigation", { name: "Outline" });
  }

  /** Such as `Location start`, `Edge start → end` or `Guard x > 2`. */
  part(name: string) {
    return this.surface.getByRole("img", { name, exact: true });
  }

  /** Its one location is called `id0` until it gets a name. */
  async newFile(name: string) {
    await this.page.getByRole("button", { name: "New file" }).click();
    await this.page.getByRole("dialog").getByRole("button", { name: "Timed automata" }).first().click();
    await this.answer(name);
    await expect(this.part("Location id0")).toBeVisible();
  }

  /** For a dialog that asks for a name. */
  async answer(name: string) {
    await this.page.getByRole("dialog").getByRole("textbox", { name: "Name" }).fill(name);
    await this.page.keyboard.press("Enter");
  }

  /** Types into the editor that has opened on the drawing. */
  async typeInPlace(text: string) {
    await expect(this.surface.getByRole("textbox")).toBeFocused();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.type(text);
    await this.page.keyboard.press("Enter");
  }

  async rename(location: string, name: string) {
    await this.part(`Location ${location}`).dblclick();
    await this.typeInPlace(name);
    await expect(this.part(`Location ${name}`)).toBeVisible();
  }

  /** So many pixels away from another. */
  async addLocation(name: string, beside: string, right: number, down: number) {
    const { x, y } = await middleOf(this.part(`Location ${beside}`));
    await this.page.mouse.dblclick(x + right, y + down);
    await this.typeInPlace(name);
    await expect(this.part(`Location ${name}`)).toBeVisible();
  }

  /** The labels go by their titles in the inspector. The edge stays selected. */
  async addEdge(source: string, target: string, labels: Record<string, string> = {}) {
    await this.page.getByRole("toolbar", { name: "Drawing tools" }).getByRole("button", { name: "Edge" }).click();
    for (const end of [source, target]) {
      const { x, y } = await middleOf(this.part(`Location ${end}`));
      await this.page.mouse.click(x, y);
    }
    await expect(this.inspector).toContainText(`Edge ${source} → ${target}`);
    await this.page.keyboard.press("v");
    for (const [title, text] of Object.entries(labels)) {
      await this.write(title, text);
      await expect(this.part(`${title} ${text}`).first()).toBeVisible();
    }
  }

  /** Replaces the text of a field, such as `Guard`, `Parameters` or `Global declarations`. */
  async write(field: string, text: string) {
    await this.page.getByRole("textbox", { name: field, exact: true }).click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  /** An entry of the outline, such as `System declarations`, `Template` or `Declarations of Template`. */
  async open(entry: string) {
    await this.outline.getByRole("button", { name: entry, exact: true }).click();
  }

  async drag(from: { x: number; y: number }, to: { x: number; y: number }) {
    await this.page.mouse.move(from.x, from.y);
    await this.page.mouse.down();
    await this.page.mouse.move(to.x, to.y, { steps: 4 });
    await this.page.mouse.up();
  }
}

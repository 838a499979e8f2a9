// Starts the real program on a folder of its own for each test.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { type Page, test as base, expect } from "@playwright/test";

const root = resolve(import.meta.dirname, "../..");
export const program = process.env.FUSEE ?? resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug/fusee");

export class Studio {
  readonly folder = join(mkdtempSync(join(tmpdir(), "fusee-")), "work");
  url = "";
  private server?: ChildProcess;

  constructor(readonly page: Page) {
    mkdirSync(this.folder);
  }

  write(path: string, contents: string | Buffer) {
    mkdirSync(dirname(join(this.folder, path)), { recursive: true });
    writeFileSync(join(this.folder, path), contents);
  }

  read(path: string) {
    return readFileSync(join(this.folder, path), "utf8");
  }

  /** Copies a file or a folder of the examples, under the same name. */
  example(path: string) {
    cpSync(join(root, "examples", path), join(this.folder, path), { recursive: true });
  }

  /** Starts the server and shows the page, with this file open. */
  async start(file = "") {
    const port = this.url ? new URL(this.url).port : "0";
    this.server = spawn(program, ["studio", this.folder, "--no-browser", "--port", port]);
    this.server.stderr?.pipe(process.stderr);
    [this.url] = await once(createInterface({ input: this.server.stdout! }), "line");
    await this.page.goto(this.url + (file ? `#${encodeURIComponent(file)}` : ""));
    await expect(this.page.getByRole("navigation", { name: "Files" })).toBeVisible();
  }

  async kill() {
    if (this.server?.kill("SIGKILL")) await once(this.server, "exit");
    this.server = undefined;
  }

  /** Switches the open file to Edit, Simulate, Verify or Sanity. */
  async mode(name: string) {
    await this.page.getByRole("tablist", { name: "Mode" }).getByRole("tab", { name }).click();
  }

  async save() {
    await this.page.keyboard.press("ControlOrMeta+s");
    await expect(this.page.getByRole("img", { name: "unsaved" })).toHaveCount(0);
  }
}

export const test = base.extend<{ studio: Studio }>({
  studio: async ({ page }, use) => {
    const [studio, errors] = [new Studio(page), [] as Error[]];
    page.on("pageerror", (error) => errors.push(error));
    await use(studio);
    await studio.kill();
    rmSync(dirname(studio.folder), { recursive: true });
    expect(errors).toEqual([]);
  },
});

export { expect };

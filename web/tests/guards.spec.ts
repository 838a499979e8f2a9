import { existsSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, test } from "./studio";

const UPGRADE = {
  connection: "upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
};

function status(url: string, headers: Record<string, string> = {}): Promise<number | undefined> {
  return new Promise((resolve, reject) => {
    const asked = request(url, { headers }, (response) => resolve(response.resume().statusCode));
    asked.on("upgrade", (response, socket) => resolve(socket.destroy() && response.statusCode));
    asked.on("error", reject).end();
  });
}

/** All that the server says to one call, as text. */
function said(page: Page, method: string, params: unknown): Promise<string> {
  return page.evaluate(
    (message) =>
      new Promise<string>((resolve) => {
        const [socket, heard] = [new WebSocket(`ws://${location.host}${location.pathname}socket`), [] as string[]];
        socket.onopen = () => socket.send(message);
        socket.onmessage = ({ data }) => heard.push(data) && !("event" in JSON.parse(data)) && resolve(heard.join());
      }),
    JSON.stringify({ id: 1, method, params }),
  );
}

test("the server is on loopback, and wants its token, its host and its origin", async ({ studio }) => {
  await studio.start();
  const { hostname, origin, port } = new URL(studio.url);
  const socket = `${studio.url}socket`;
  expect(hostname).toBe("127.0.0.1");
  expect([await status(studio.url), await status(socket, { ...UPGRADE, origin })]).toEqual([200, 101]);
  const refused = [
    status(`${origin}/`),
    status(`${origin}/${"0".repeat(32)}/socket`, UPGRADE),
    status(studio.url, { host: `example.test:${port}` }),
    status(socket, { ...UPGRADE, origin: "http://example.test" }),
    status(socket, { ...UPGRADE, origin: "null" }),
  ];
  expect(await Promise.all(refused)).toEqual([403, 403, 403, 403, 403]);
});

test("nothing outside the folder is read or written, by a path, a link or an import", async ({ page, studio }) => {
  const outside = join(studio.folder, "..");
  writeFileSync(join(outside, "secret.smv"), "SECRET");
  writeFileSync(join(outside, "Secret.gcd"), "SECRET");
  symlinkSync(join(outside, "secret.smv"), join(studio.folder, "link.smv"));
  symlinkSync(join(outside, "new.smv"), join(studio.folder, "dangling.smv"));
  symlinkSync(outside, join(studio.folder, "up"));
  studio.write("includes.smv", '#include "../secret.smv"\n');
  studio.write("imports.gcd", 'package p\nimport "../Secret"\n');
  studio.example("crossroads");
  await studio.start();
  await expect(page.getByRole("navigation", { name: "Files" })).not.toContainText("link.smv");

  const paths = ["../secret.smv", join(outside, "secret.smv"), "link.smv", "up/secret.smv", "none/../../secret.smv"];
  for (const path of [...paths, "includes.smv", "imports.gcd"]) {
    expect(await said(page, "files.open", { path })).not.toContain("SECRET");
    expect(await said(page, "library.problems", { path, settings: [] })).not.toContain("SECRET");
  }
  for (const path of ["../new.smv", "up/new.smv", "dangling.smv", "none/../../new.smv"]) {
    expect(await said(page, "files.save", { path, text: "", base: null })).toContain('"error"');
    expect(await said(page, "files.rename", { from: "includes.smv", to: path })).toContain('"error"');
  }
  expect(await said(page, "files.delete", { path: "up/secret.smv" })).toContain('"error"');
  const task = { generate_code: { language: "c", out: "up/code" } };
  expect(await said(page, "library.run", { model: "crossroads/Crossroads.gcd", task })).toContain("outside the opened");
  expect(readdirSync(outside).sort()).toEqual(["Secret.gcd", "secret.smv", "work"]);
  expect(readFileSync(join(outside, "secret.smv"), "utf8")).toBe("SECRET");
  expect(existsSync(join(studio.folder, "includes.smv"))).toBe(true);
});

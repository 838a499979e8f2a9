// Bundles the pages into the folder that is named, or else into `dist`.
import { copyFile, mkdir, rm } from "node:fs/promises";
import { argv } from "node:process";
import { build } from "esbuild";

const outdir = argv[2] ?? "dist";
await rm(outdir, { recursive: true, force: true });
await mkdir(outdir, { recursive: true });
await build({
  entryPoints: ["src/main.tsx"],
  outdir,
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2023",
  legalComments: "linked",
  logLevel: "warning",
});
await copyFile("src/index.html", `${outdir}/index.html`);
await copyFile("src/icon.svg", `${outdir}/icon.svg`);
// Its licence asks that it is shipped as it is, with that licence.
await copyFile("node_modules/elkjs/lib/elk-worker.min.js", `${outdir}/elk-worker.min.js`);
await copyFile("node_modules/elkjs/LICENSE.md", `${outdir}/elk-worker.LICENSE.md`);

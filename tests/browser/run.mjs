// Runs the browser tests, all in one process, so that they share one Chromium.
//
//     node tests/browser/run.mjs [--fresh] [--only PATTERN] [NAME...]
//
// NAME is the start of a test file's name, and PATTERN matches the names of tests. With --fresh the
// browser gets the page as its sources are now, so pwc-console need not be built again.

import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import path from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

import { build } from "esbuild";

const { values: options, positionals: names } = parseArgs({
  options: { fresh: { type: "boolean" }, only: { type: "string" } },
  allowPositionals: true,
});

const here = path.dirname(fileURLToPath(import.meta.url));
const root = path.resolve(here, "../..");
const bin = path.resolve(process.env.PWC_BIN ?? path.join(root, "build/bin"));
const output = path.join(root, "build/web");

const files = readdirSync(here)
  .filter((file) => file.endsWith(".test.ts"))
  .filter((file) => names.length === 0 || names.some((name) => file.startsWith(name)));

if (files.length === 0) {
  throw new Error(`no test file's name starts with ${names.join(" or ")}`);
}

const entry = `
  import { after, describe } from "node:test";
  import { closeBrowser } from "./chromium";

  describe("browser", () => {
    after(closeBrowser);
    ${files.map((file) => `describe("${file}", () => void require("./${file}"));`).join("\n")}
  });`;

await build({
  stdin: { contents: entry, resolveDir: here },
  outfile: path.join(output, "tests.mjs"),
  bundle: true,
  format: "esm",
  platform: "node",
  packages: "external",
  sourcemap: "inline",
});

if (options.fresh) {
  const page = ["runtime/console/page/app/main.tsx", path.join(output, "console")];
  execFileSync(process.execPath, ["scripts/web/bundle.mjs", ...page], { cwd: root });
}

const { status } = spawnSync(
  process.execPath,
  [
    "--enable-source-maps",
    "--test-reporter=spec",
    ...(options.only ? [`--test-name-pattern=${options.only}`] : []),
    path.join(output, "tests.mjs"),
  ],
  {
    cwd: root,
    env: { ...process.env, PWC_BIN: bin, PWC_ASSETS: options.fresh ? output : "" },
    stdio: "inherit",
  },
);
process.exit(status ?? 1);

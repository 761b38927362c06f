// Bundles browser code into STEM.js and STEM.css, and lists what it read in STEM.d for the build.
//
//     node scripts/web/bundle.mjs ENTRY STEM

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import process from "node:process";

import { build } from "esbuild";

const [entry, stem] = process.argv.slice(2).map((argument) => path.resolve(argument));
if (!entry || !stem) {
  throw new Error("usage: bundle.mjs ENTRY STEM");
}

/**
 * Gives a comment with the name, version and licence of the library in a folder.
 * @param {string} folder
 */
function licenceOf(folder) {
  const { name, version } = JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (!file) {
    throw new Error(`${name} has no licence file, so it cannot be bundled`);
  }

  const licence = readFileSync(path.join(folder, file), "utf8").trim();
  return `/*! ${name} ${version}\n\n${licence}\n*/\n`;
}

/** @param {string} file */
function quoteForMake(file) {
  return file.replace(/[ #]/g, "\\$&").replaceAll("$", "$$$$");
}

const { metafile, outputFiles } = await build({
  entryPoints: [entry],
  outfile: `${stem}.js`,
  bundle: true,
  minify: true,
  format: "iife",
  target: ["chrome123", "firefox128", "safari17.5"],
  legalComments: "none",
  metafile: true,
  write: false,
}).catch(() => process.exit(1)); // esbuild has printed the errors.

const inputs = Object.keys(metafile.inputs).map((file) => path.resolve(file));
const libraries = new Set(
  inputs.flatMap((file) => /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []),
);
const licences = [...libraries].map(licenceOf).sort();

/** @param {string} extension */
const output = (extension) => outputFiles.find((file) => file.path.endsWith(extension))?.text ?? "";

writeFileSync(`${stem}.js`, output(".js") + licences.join(""));
writeFileSync(`${stem}.css`, output(".css"));
writeFileSync(`${stem}.d`, `${quoteForMake(stem)}.js: ${inputs.map(quoteForMake).join(" ")}\n`);

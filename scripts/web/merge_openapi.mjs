// Merges the YAML files of a folder into one OpenAPI document, with openapi.yaml first.
//
//     node scripts/web/merge_openapi.mjs FOLDER OUTPUT

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import process from "node:process";

import { parse } from "yaml";

const [folder, output] = process.argv.slice(2);
if (!folder || !output) {
  throw new Error("usage: merge_openapi.mjs FOLDER OUTPUT");
}

/** @param {string} file */
const read = (file) => {
  try {
    return parse(readFileSync(path.join(folder, file), "utf8"));
  } catch (error) {
    throw new Error(`${file}: ${String(error)}`);
  }
};

/**
 * @param {Record<string, unknown>} merged
 * @param {Record<string, unknown>} members
 * @param {string} file
 */
function add(merged, members, file) {
  for (const [name, member] of Object.entries(members)) {
    if (name in merged) {
      throw new Error(`${file}: another file defines ${name} too`);
    }
    merged[name] = member;
  }
}

const common = "openapi.yaml";
const document = read(common);
const subjects = readdirSync(folder).filter((file) => file.endsWith(".yaml") && file !== common);

for (const file of subjects.sort()) {
  const { paths = {}, components = {}, ...others } = read(file);

  add(document, others, file);
  add(document.paths, paths, file);
  for (const [kind, members] of Object.entries(components)) {
    add((document.components[kind] ??= {}), members, file);
  }
}

mkdirSync(path.dirname(output), { recursive: true });
writeFileSync(output, JSON.stringify(document) + "\n");

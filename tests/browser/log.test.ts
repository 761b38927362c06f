// The log in a run's view: following, reading, searching and saving it, whatever it holds.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";

import type { Locator, Page } from "playwright-core";

import { assertFitsWidth, assertText, DATE, eventually, hostile, phone, scene } from "./harness";

const id = `sh_a_${DATE}`;

function outputOf(page: Page): Locator {
  return page.getByRole("region", { name: "Output" });
}

function numbered(first: number, last: number): string {
  return Array.from({ length: last - first + 1 }, (_, n) => `line ${first + n} of it\n`).join("");
}

/** Gives the line in the middle of what can be seen of the pane. */
function middleLine(pane: Locator): Promise<string> {
  return pane.evaluate((element) => {
    element.scrollIntoView({ block: "nearest" });
    const { left, top, height } = element.getBoundingClientRect();
    const { offsetNode, offset } = document.caretPositionFromPoint(left + 20, top + height / 2)!;
    const text = offsetNode.textContent!;
    return text.slice(text.lastIndexOf("\n", offset - 1) + 1, text.indexOf("\n", offset));
  });
}

function distanceFromEnd(pane: Locator): Promise<number> {
  return pane.evaluate((it) => it.scrollHeight - it.scrollTop - it.clientHeight);
}

scene("a live log is followed, also through a restart, until the user scrolls up", async (s) => {
  s.write("feed");
  s.write("bin/job", "#!/bin/sh\ntail -s 0.05 -f feed | sed -u '/^the end/q'\n", 0o700);
  const feed = (text: string) => appendFileSync(path.join(s.folder, "feed"), text);

  await s.build("sh { name 'a'; commands 'job' }");
  await s.register();
  s.startWorker();

  const page = await s.open(`/runs/${id}`);
  const pane = outputOf(page);
  await assertText(page.getByRole("main"), "Nothing has been written yet");

  feed(numbered(1, 200));
  await assertText(pane, "line 200 of it");

  await s.stopConsole();
  feed(numbered(201, 300));
  await s.startConsole();
  await eventually(async () => {
    assert.equal(await pane.locator("pre").textContent(), numbered(1, 300));
    assert.ok((await distanceFromEnd(pane)) < 8);
  });

  await pane.evaluate((element) => (element.scrollTop = 500));
  await assertText(page.getByRole("main"), "Paused");
  const line = await middleLine(pane);

  feed(numbered(301, 400));
  await pane.getByRole("button", { name: "Show later output" }).waitFor({ state: "attached" });
  assert.equal(await middleLine(pane), line);

  await page.getByRole("button", { name: "End", exact: true }).click();
  feed("the end\n");
  await assertText(pane, "the end");
  assert.ok((await distanceFromEnd(pane)) < 8);
});

scene("a long log is searched and read in parts, and saved whole", async (s) => {
  await s.build("sh { name 'a'; commands 'true' }");
  await s.run();

  const content = `${numbered(1, 999)}a needle\n${numbered(1000, 1_000_000)}a Needle\n`;
  writeFileSync((await s.status(id)).log!, content);

  const page = await s.open(`/runs/${id}`);
  const pane = outputOf(page);
  await assertText(pane, "line 1000000 of it");

  for (let count = 0; count < 8; count++) {
    const earlier = pane.getByRole("button", { name: "Show earlier output" });
    const firstPart = () => pane.locator("[data-start]").first().getAttribute("data-start");

    await earlier.scrollIntoViewIfNeeded();
    const [line, start] = [await middleLine(pane), await firstPart()];
    await earlier.click();
    await eventually(async () => assert.notEqual(await firstPart(), start));
    assert.equal(await middleLine(pane), line);
  }
  const held = (await pane.locator("pre").textContent())!;
  assert.ok(held.length <= 384 * 1024 && content.includes(held));

  await page.keyboard.press("f");
  await page.keyboard.type("needle");
  await assertText(page.getByRole("main"), "2 lines found");
  await page.keyboard.press("Enter");
  await assertText(pane, "line 999 of it\na needle\nline 1000 of it");
  assert.match(await middleLine(pane), /^(a|line (999|1000) of it)$/);

  await page.reload();
  await assertText(pane.locator("mark"), "needle");

  const saving = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download" }).click();
  const saved = await saving;
  assert.equal(saved.suggestedFilename(), `${id}.1.log`);
  assert.ok(readFileSync(await saved.path(), "utf8") === content);
});

scene("any output stays text, from the file and from the tail in the store", async (s) => {
  const ending = `\x1b[31m${hostile}\x1b[0m \x00\x07\u202e\n`;
  writeFileSync(
    path.join(s.folder, "words"),
    Buffer.concat([Buffer.alloc(3_000_000, "<b>"), Buffer.from([0xff]), Buffer.from(ending)]),
  );
  await s.build("sh { name 'a'; commands 'cat words; false' }");
  await s.run(DATE, 1);

  const shown = `<b>\ufffd${hostile} ␀␇\\u202e`;
  const page = await s.open(`/runs/${id}?search=<b>`, { viewport: phone });
  await assertText(outputOf(page), shown);
  await assertText(page.getByRole("main"), "200 lines, and 2.6 MB not searched yet");
  await assertFitsWidth(page);
  assert.ok((await page.locator("main *").count()) < 5000);

  rmSync(path.join(s.folder, ".pwc/state.db.files/logs"), { recursive: true });
  await page.goto(`/runs/${id}`);
  await assertText(page.getByRole("main"), "This is the log's tail, from the store");
  await assertText(outputOf(page), "The tail leaves out the first 2.9 MB");
  await assertText(outputOf(page), shown);
});

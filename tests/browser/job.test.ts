import assert from "node:assert/strict";

import type { Page } from "playwright-core";

import {
  assertAccessible,
  assertFitsWidth,
  assertText,
  DATE,
  hostile,
  phone,
  scene,
} from "./harness";

const section = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const chart = (page: Page) => page.getByRole("group", { name: "A bar for each run" });
const reading = (page: Page) => page.locator("figcaption");

const settings = `
  zone = "Asia/Tokyo"
  [dates]
  first = 2015-01-01
  last = 2099-12-31
  [deadlines]
  "sh_*" = "1h"
  [pools.warehouse]
  size = 2
  jobs = ["sh_load_*"]`;

scene("a job shows its runs and definition, and follows a pause and a worker", async (s) => {
  s.write("p/feeds/load.pbc", `\nsh { name 'load'; commands "test #{_date_} != 2015-04-02" }`);
  await s.build("", settings);
  await s.run(`${DATE},2015-04-03`, 1);

  const page = await s.open("/jobs/sh_load");
  await assertText(page.getByRole("heading", { level: 1 }), "sh_load_{date}");
  await assertText(section(page, "Definition"), /feeds\/load\.pbc:2[^]*warehouse 2 at once/);
  await assertText(section(page, "Next runs"), "00:00 UTC+9");
  await assertText(section(page, "Attempts and changes"), "exited with status 1");
  await assertText(chart(page), "usual");
  await assertAccessible(page);

  await page.getByRole("button", { name: "Pause" }).click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^Pause/ })
    .click();
  await assertText(page.getByRole("main"), "This job is paused by alice");
  await assertText(section(page, "Attempts and changes"), /pause by alice\s+the whole job/);

  s.startWorker();
  await s.register("2015-04-04");
  await s.call("pwc-run resume load");
  await assertText(reading(page), /succeeded[^]*sh_load_2015-04-04/);

  await page.getByText("Against deadline").click();
  await assertText(chart(page), "1h00m");
  await chart(page).press("Home");
  await chart(page).press("ArrowRight");
  await assertText(reading(page), /failed[^]*sh_load_2015-04-02/);
  await chart(page).press("Enter");
  await page.waitForURL("/runs/sh_load_2015-04-02");
});

scene("any name is text, earlier runs are a page away, and a wrong name says so", async (s) => {
  await s.build(`sh { name %q~${hostile}~; commands 'true' }`);
  await s.register(`${DATE},2015-05-02`);

  const name = `sh_${hostile}_{date}`;
  const page = await s.open(`/jobs/${encodeURIComponent(name)}?limit=30`, { viewport: phone });
  await assertText(page.getByRole("heading", { level: 1 }), name);
  await assertText(reading(page), `sh_${hostile}_2015-05-02`);
  await assertFitsWidth(page);

  const graph = await page
    .locator("main")
    .getByRole("link", { name: "Graph" })
    .getAttribute("href");
  assert.equal(new URL(graph ?? "", s.origin).searchParams.get("job"), name);

  await page.getByRole("button", { name: "Next page" }).click();
  await assertText(reading(page), `sh_${hostile}_2015-04-02`);

  await page.goto("/jobs/sh_none");
  await assertText(page.getByRole("alert"), "has no job or run");
});

// A run's view: its state, why it waits, its steps, and the pages for runs that are not there.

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

function section(page: Page, name: string) {
  return page.getByRole("region", { name, exact: true });
}

function ruby(text: string): string {
  return `'${text.replace(/['\\]/g, "\\$&")}'`;
}

function shellStep(name: string, script: string, ok: string, error = "fail"): string {
  return `<action name="${name}">
    <shell xmlns="uri:oozie:shell-action:1.0">
      <exec>sh</exec><argument>-c</argument><argument>${script}</argument>
    </shell>
    <ok to="${ok}"/><error to="${error}"/></action>`;
}

scene("a wait is followed to a failure, which is mended while the page looks on", async (s) => {
  const load = `sh_${hostile}_${DATE}`;
  const command = `cat words; test -e mended # ${hostile}`;

  s.write("words", `${hostile}\n`);
  await s.build(
    `sh { name ${ruby(hostile)}; produce ["load_#{_date_}"]; commands ${ruby(command)} }
     sh { name 'sum'; require ["load_#{_date_}"]; produce ["sum_#{_date_}"]; commands 'true' }
     sh { name 'report'; require ["sum_#{_date_}"]; commands 'true' }`,
  );
  await s.register();
  s.startWorker();

  const page = await s.open(`/runs/sh_report_${DATE}`, { viewport: phone });
  const why = section(page, "Why it waits");
  await assertText(why, `needs load_${DATE} from ${load}, which failed: exited with status 1`);
  await assertText(why.locator("pre"), hostile);
  await assertFitsWidth(page);
  await assertAccessible(page);

  await why.getByRole("link", { name: load }).first().click();
  await assertText(page.getByRole("heading", { level: 1 }), load);
  await assertText(page.getByRole("alert"), "exited with status 1");
  await assertText(section(page, "Commands"), command);
  await assertText(section(page, "Commands"), "jobs.pbc:1");
  await assertText(section(page, "Output"), hostile);
  await assertFitsWidth(page);

  s.write("words", "all is well\n");
  s.write("mended");
  await s.call(["pwc-run", "rerun", load]);
  await assertText(section(page, "Output"), "all is well");
  await assertText(section(page, "Attempts and changes"), /Attempt 2[^]*succeeded[^]*rerun/);

  await page.getByRole("button", { name: "Log of attempt 1" }).click();
  await assertText(section(page, "Output"), hostile);
  await page.reload();
  await assertText(section(page, "Output"), hostile);
  await assertAccessible(page);
});

scene("a step's log is shown by a click on the step, and all steps are searched", async (s) => {
  s.write(
    "p/coordinator.xml",
    `<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="c" timezone="UTC" frequency="1440"
        start="${DATE}T00:00Z" end="2016-01-01T00:00Z">
      <action><workflow><app-path>workflow.xml</app-path></workflow></action>
    </coordinator-app>`,
  );
  s.write(
    "p/workflow.xml",
    `<workflow-app xmlns="uri:oozie:workflow:0.5" name="w"><start to="fetch"/>
      ${shellStep("fetch", "echo $((3 * 4)) rows", "load")}
      ${shellStep("load", "echo $((6 * 7)) refused; false", "end", "tidy")}
      ${shellStep("tidy", "echo $((2 * 4)) removed", "fail")}
      <kill name="fail"><message>failed</message></kill><end name="end"/>
    </workflow-app>`,
  );
  await s.build();
  await s.run(DATE, 1);

  const page = await s.open("/runs/c%401");
  const output = section(page, "Output");
  await assertText(output, "42 refused");

  await section(page, "Steps").locator("svg").getByText("tidy", { exact: true }).click();
  await assertText(output, "8 removed");
  assert.equal(await page.getByLabel("Step", { exact: true }).inputValue(), "tidy");

  await page.getByRole("searchbox", { name: "Search all steps' logs" }).fill("12 ROWS");
  await page.getByRole("button", { name: "fetch: 12 rows" }).click();
  await assertText(output.locator("mark"), "12 rows");
  await assertAccessible(page);
});

scene("a mistyped id and a run that is not registered lead on", async (s) => {
  await s.build("sh { name 'report'; commands 'true' }");
  await s.run();

  const page = await s.open(`/runs/sh_reprot_${DATE}`);
  await assertText(page.getByRole("main"), "Did you mean");
  await assertAccessible(page);
  await page.getByRole("link", { name: `sh_report_${DATE}` }).click();
  await assertText(section(page, "Log"), "Nothing was written");

  await page.goto("/runs/sh_report_2015-04-09");
  await assertText(page.getByRole("main"), "The plan has this run, but the store does not");
  await page.getByRole("button", { name: "Backfill it" }).click();
  await assertText(page.getByRole("dialog"), "sh_report_2015-04-09");
  await page.keyboard.press("Escape");

  await s.register("2015-04-09");
  await assertText(section(page, "Why it waits"), "Can start");
});

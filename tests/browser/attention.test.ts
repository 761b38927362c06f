import assert from "node:assert/strict";

import type { Page } from "playwright-core";

import { assertAccessible, assertFitsWidth, assertFocused, assertText } from "./harness";
import { hostile, phone, scene } from "./harness";
import { buildForToday, day, gated, makeHistory, runId, sh, sql, yesterday } from "./today";

const verdict = (page: Page) => page.getByRole("status", { name: "Verdict" });
const section = (page: Page, name: string) => page.getByRole("region", { name });

scene("a failure is read and rerun from the first view, and all is then well", async (s) => {
  s.write("output", `${"earlier\n".repeat(8)}${hostile}\u202e\n`);
  await buildForToday(
    s,
    [sh(hostile, [], "cat output; test -e mended"), sh("report", [hostile])],
    '[deadlines]\n"sh_report_*" = "1h"',
  );
  s.startWorker(`--follow p.plan --since ${yesterday}`);
  await s.run(day(-20), 1);

  const page = await s.open("/");
  const failure = page.getByRole("article", { name: runId(hostile) });
  await assertText(failure.locator("pre"), `${hostile}\\u202e`);
  await assertText(failure, "Holds up 1 run, 1 with a deadline");
  await assertText(section(page, "Late"), `${runId(hostile)} failed: exited with status 1`);
  await assertText(page.getByRole("article").first(), yesterday);
  await assertAccessible(page);

  await verdict(page).getByRole("button", { name: "1 late run" }).press("Enter");
  await assertFocused(page.locator("#late"));

  await page.setViewportSize(phone);
  await assertFitsWidth(page);

  // The backfill's failure goes from the list once it is old, but is not forgotten.
  await sql(s, "UPDATE pwc_runs SET entered = 1, finished = 1 WHERE gives_way");
  s.write("mended");
  await failure.getByRole("button", { name: "Rerun", exact: true }).click();
  await assertText(page.getByRole("dialog").getByRole("region"), runId(hostile));
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^Rerun/ })
    .click();

  await assertText(verdict(page), /All is well today[^]*1 older failure/);
  await assertText(section(page, "Progress"), "2 of 2 runs done");

  await section(page, "Older").getByRole("button", { name: "1 failure" }).click();
  await assertText(page.getByRole("table", { name: "Older runs" }), runId(hostile, day(-20)));
});

scene("an awaited product is provided from the first view", async (s) => {
  await buildForToday(
    s,
    [sh("sum", [`bill_${hostile}`]), sh("report", ["sum"])],
    'awaited_products = ["bill_*"]\n[deadlines]\n"sh_report_*" = "1h"',
  );
  s.startWorker(`--follow p.plan --since ${yesterday}`);

  const page = await s.open("/");
  await section(page, "Waiting for data").getByRole("button", { name: "Provide" }).waitFor();
  await section(page, "Late").getByRole("button", { name: "Provide" }).click();

  const dialog = page.getByRole("dialog");
  await assertText(dialog.getByRole("list", { name: "Runs" }), runId("sum"));
  await dialog.getByRole("button", { name: /^Provide/ }).click();
  await assertText(section(page, "Progress"), "2 of 2 runs done");
});

scene("a store that nothing serves, or with no history, is not called well", async (s) => {
  await buildForToday(s, [sh("load", [], gated)], '[pools.db]\nsize = 1\njobs = ["sh_*"]');
  await s.register(`${day(-2)},${yesterday}`);

  const page = await s.open("/");
  await assertText(verdict(page), "Nothing is starting runs");

  const worker = s.startWorker("-j 2");
  await assertText(verdict(page), "No job has been timed yet");

  await page.getByRole("link", { name: "Workers", exact: true }).click();
  await assertText(section(page, "Workers"), /alive[^]*1 of 2[^]*sh_load_/);
  await assertText(section(page, "Pools"), new RegExp(`1 of 1[^]*${day(-2)}[^]*${yesterday}`));

  worker.process.kill("SIGKILL");
  await assertText(section(page, "Workers"), "dead");
  await assertText(section(page, "Abandoned"), runId("load", day(-2)));
  await assertAccessible(page);

  await page.goBack();
  await assertText(verdict(page), "1 dead worker");
  s.write("gate");
});

scene("a run that will be late leads to its path on the timeline", async (s) => {
  const sums = [sh("sum_a", ["load"]), sh(hostile, ["load"])];
  await buildForToday(
    s,
    [sh("load", [], gated), ...sums, sh("report", ["sum_a", hostile])],
    '[deadlines]\n"sh_report_*" = "14h"',
  );
  await makeHistory(s);
  await s.register(yesterday);
  s.startWorker("-j 1");

  const page = await s.open("/");
  const coming = section(page, "Will be late");
  await assertText(coming, `${runId(hostile)} waits 1h for a slot`);
  await coming.getByRole("link", { name: "See its path of 3 runs" }).click();

  const path = page.getByRole("list", { name: `Critical path to ${runId("report")}` });
  await assertText(path, /is running[^]*waits 1h for a slot[^]*will be late by/);
  await assertText(path, hostile);
  await assertAccessible(page);

  await page.getByLabel("What if there were so many slots").fill("2");
  await page.keyboard.press("Enter");
  await path.filter({ hasNotText: "for a slot" }).waitFor();
  assert.equal(new URL(page.url()).searchParams.get("slots"), "2");

  const runs = page.getByRole("list", { name: "Runs", exact: true });
  await page.getByLabel("Filter the runs").fill("(");
  await section(page, "Runs").getByRole("alert").waitFor();
  await page.getByLabel("Filter the runs").fill("sum_a|report");
  await assertText(runs, /^sh_sum_a[^]*sh_report/);

  await page.getByRole("slider").press("End");
  await assertText(runs, /^sh_report/);

  await page.setViewportSize(phone);
  await assertFitsWidth(page);

  await page.keyboard.press("[");
  await assertText(page.getByRole("main"), "4 ended");
  s.write("gate");
});

scene("the record of changes is filtered, and a bulk change is listed in full", async (s) => {
  s.write("bin/notify", "#!/bin/sh\ncat problem >&2; exit 1\n", 0o700);
  s.write("problem", hostile);

  const jobs = Array.from({ length: 120 }, (_, number) => sh(`j${number}`));
  await buildForToday(s, [...jobs, sh(hostile, [], "false")], '[alerts]\ncommand = ["bin/notify"]');
  await s.register(yesterday);
  await s.call("pwc-run mark succeeded --filter ^sh_j");
  await s.call("pwc-run worker --until-idle", 1);

  const page = await s.open("/activity");
  const changes = page.getByRole("table", { name: "Changes by hand" });
  await assertText(changes, `120 runs of ${yesterday}`);

  await s.call(["env", `SUDO_USER=${hostile}`, "pwc-run", "pause", "img"]);
  await changes.getByRole("button", { name: hostile }).click();
  await changes.filter({ hasNotText: "120 runs" }).waitFor();
  await assertText(changes.getByRole("link"), hostile);
  await page.goBack();

  await changes.getByRole("button", { name: "List all" }).click();
  const dialog = page.getByRole("dialog");
  await assertText(dialog, runId("j0"));
  await dialog.getByRole("button", { name: "Next page" }).click();
  await assertText(dialog, runId("j119"));
  await assertAccessible(page);
  await page.keyboard.press("Escape");

  await page.goto("/");
  await assertText(section(page, "Paused jobs"), hostile);
  await page.getByRole("link", { name: "See the alerts" }).click();

  const alerts = page.getByRole("table", { name: "Alerts" });
  await assertText(alerts, /not yet sent by command[^]*failed attempt/);
  await alerts.locator("summary").click();
  await assertText(alerts.locator("pre"), runId(hostile));
  await assertAccessible(page);
});

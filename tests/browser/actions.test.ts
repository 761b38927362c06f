import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import type { Page } from "playwright-core";

import {
  assertAccessible,
  assertFitsWidth,
  assertFocused,
  assertText,
  DATE,
  eventually,
  hostile,
  phone,
  type Scene,
  scene,
} from "./harness";

const load = `sh_load_${DATE}`;
const sum = `sh_sum_${DATE}`;

/** `load` fails until there is a file `mended`, and does not end while there is one named `hold`. */
const chain = `
  sh { name 'load'; produce ["load_#{_date_}"]
       commands 'while [ -e hold ]; do sleep 0.05; done; test -e mended' }
  sh { name 'sum'; require ["load_#{_date_}"]; commands 'true' }`;

const dialog = (page: Page) => page.getByRole("dialog");
const toasts = (page: Page) => page.locator(".toasts");
const opener = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

/** Gives the dialog's button of this name, once it can be used. */
const confirmer = (page: Page, name: string) =>
  dialog(page).getByRole("button", { name, exact: true, disabled: false });

async function confirm(page: Page, name: string): Promise<void> {
  await confirmer(page, name).click();
  await dialog(page).waitFor({ state: "detached" });
}

async function choose(page: Page, item: string): Promise<void> {
  await opener(page, "More").first().click();
  await page.getByRole("menuitem", { name: item }).click();
}

async function assertState(s: Scene, id: string, state: string): Promise<void> {
  await eventually(async () => assert.equal((await s.status(id)).state, state));
}

async function assertAudit(s: Scene, actions: string[]): Promise<void> {
  const lines = (await s.call("pwc-run audit --format jsonl")).split("\n").filter(Boolean);
  const rows = lines.map((line) => JSON.parse(line) as { user: string; action: string });

  assert.deepEqual(
    rows.filter((row) => row.user === "alice").map((row) => row.action),
    actions,
  );
}

scene("a failure is rerun by keyboard, stopped, and rerun with what it holds up", async (s) => {
  await s.build(chain);
  await s.run(DATE, 1);
  const page = await s.open(`/runs/${load}`);

  await page.getByRole("button", { name: "Rerun", exact: true, disabled: false }).focus();
  await page.keyboard.press("Enter");
  await assertText(dialog(page), "Nothing is there to run them");
  await assertText(dialog(page), `pwc-run rerun ${load} --dates ${DATE}`);
  await assertAccessible(page);

  await page.keyboard.press("Escape");
  await assertFocused(opener(page, "Rerun"));
  await assertAudit(s, []);

  // A key that is held down opens the dialog, and confirms nothing.
  s.write("hold");
  s.startWorker();
  await page.keyboard.down("Enter");
  await assertFocused(confirmer(page, "Rerun"));
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await assertAudit(s, []);

  await page.keyboard.press("Enter");
  await assertText(toasts(page), "1 run set back to waiting.");
  await opener(page, "Stop").click();
  assert.equal(await opener(page, "Rerun").count(), 0);
  await confirm(page, "Stop");
  await assertText(toasts(page), /1 run (stopped|asked to stop)/);

  s.write("mended");
  await s.call("rm hold");
  await choose(page, "Rerun with downstream");
  await assertText(dialog(page).getByRole("list", { name: "Runs" }), /sh_sum_\S+\s+downstream/);

  await confirmer(page, "Rerun 2 runs").dblclick();
  await assertState(s, sum, "succeeded");
  await assertAudit(s, ["rerun", "stop", "rerun"]);
});

scene("a selection that has changed is shown anew, and a deletion needs a tick", async (s) => {
  await s.build(chain);
  await s.run(DATE, 1);
  const page = await s.open(`/grid?date=${DATE}`);

  await page.getByRole("columnheader").last().click();
  await opener(page, "Mark").click();
  await assertText(dialog(page), "1 run would be marked as succeeded");

  await s.call(`pwc-run mark failed ${sum}`);
  await confirmer(page, "Mark").click();
  await assertText(dialog(page), "Nothing was changed");
  await confirmer(page, "Mark 2 runs").waitFor();
  await assertState(s, load, "failed");

  // The answer is lost on its way, and the operator confirms again.
  await page.route("**/actions/mark", (route) => route.fetch().then(() => route.abort()), {
    times: 1,
  });
  await confirmer(page, "Mark 2 runs").click();
  await assertText(dialog(page), "It may have been done all the same");
  await confirmer(page, "Mark 2 runs").click();
  await assertText(dialog(page), "No run to mark fits the selection");
  await page.keyboard.press("Escape");

  await choose(page, "Delete");
  const accept = dialog(page).getByRole("checkbox", { name: "cannot be undone" });
  await accept.waitFor();
  await assertAccessible(page);
  await dialog(page).getByRole("button", { name: "Delete 2 runs" }).click({ force: true });
  await assertAudit(s, ["mark"]);

  await accept.check();
  await confirm(page, "Delete 2 runs");
  await assertAudit(s, ["mark", "delete"]);
});

scene("a rerun that deletes data says which, and waits for a tick", async (s) => {
  s.write(
    "p/coordinator.xml",
    `<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="c" timezone="UTC" frequency="1440"
         start="${DATE}T00:00Z" end="2015-04-02T00:00Z">
       <datasets>
         <dataset name="out" frequency="1440" initial-instance="${DATE}T00:00Z" timezone="UTC">
           <uri-template>hdfs://nn/data/out/\${DAY}</uri-template>
         </dataset>
       </datasets>
       <output-events>
         <data-out name="out" dataset="out"><instance>\${coord:current(0)}</instance></data-out>
       </output-events>
       <action><workflow><app-path>workflow.xml</app-path></workflow></action>
     </coordinator-app>`,
  );
  s.write(
    "p/workflow.xml",
    `<workflow-app xmlns="uri:oozie:workflow:0.5" name="w">
       <start to="end"/><end name="end"/>
     </workflow-app>`,
  );
  s.write("data/out/01/part");
  await s.build("", '[mounts]\n"hdfs://nn/data" = "data"');
  await s.run();
  s.startWorker();
  const page = await s.open("/runs/c%401");

  await opener(page, "Rerun").click();
  await assertText(dialog(page), "removes hdfs://nn/data/out/01/_SUCCESS");
  await confirmer(page, "Rerun").waitFor();

  await dialog(page).getByLabel("Oozie workflows").selectOption("cleanup");
  await assertText(dialog(page), "deletes hdfs://nn/data/out/01");
  assert.equal(await confirmer(page, "Rerun").count(), 0);

  await dialog(page).getByRole("checkbox", { name: "Delete 1 output for good" }).check();
  await confirm(page, "Rerun");
  await eventually(() => assert.ok(!s.exists("data/out/01/part")));
});

scene("a job with a hostile name is backfilled, paused and resumed on a phone", async (s) => {
  const job = `sh_${hostile}_{date}`;
  await s.build(`sh { name %q[${hostile}]; commands 'true' }`);
  await s.run();
  s.startWorker();
  const page = await s.open(`/jobs/${encodeURIComponent(job)}`, { viewport: phone });

  await opener(page, "Pause").click();
  await assertText(dialog(page).getByRole("list", { name: "Jobs" }), job);
  await confirm(page, "Pause");

  await opener(page, "Backfill").click();
  await assertText(dialog(page), "Choose other dates");
  await dialog(page).getByLabel("From").fill("2015-01-01");
  await dialog(page).getByLabel("To", { exact: true }).fill("2015-04-30");
  await assertText(dialog(page), "119 runs would be registered; 1 more would keep their states");
  await assertText(dialog(page), "119 runs cannot start while their jobs are paused");

  const saving = page.waitForEvent("download");
  await opener(page, "Download all").click();
  const ids = readFileSync(await (await saving).path(), "utf8").split("\n");
  assert.deepEqual([ids.length, ids[0]], [120, `sh_${hostile}_2015-01-01`]);
  await opener(page, "Show more").click();
  await assertText(dialog(page), `sh_${hostile}_2015-04-30`);

  await dialog(page).getByLabel("Only ids that match").fill("(");
  await assertText(dialog(page).getByRole("alert"), "regular expression");
  await dialog(page).getByLabel("Only ids that match").fill("04-0[23]");
  await dialog(page).getByText("Would they all start").click();
  await opener(page, "Simulate").click();
  await assertText(dialog(page), "Every run would start; 2 runs");

  await confirmer(page, "Backfill 2 runs").waitFor();
  await assertAccessible(page);
  await assertFitsWidth(page);
  const body = dialog(page).locator(".dialog-body");
  assert.equal(await body.evaluate((it) => it.scrollWidth - it.clientWidth), 0);
  await confirm(page, "Backfill 2 runs");

  await opener(page, "Resume").click();
  await confirm(page, "Resume");
  await assertState(s, `sh_${hostile}_2015-04-03`, "succeeded");
});

scene(
  "an operator provides, tries the alerts and prunes, and a reader is told why not",
  async (s) => {
    await s.build(
      `sh { name 'sum'; require ["bill_#{_date_}"]; commands 'true' }`,
      'awaited_products = ["bill_*"]\n[alerts]\ncommand = ["sh", "-c", "cat > told"]',
    );
    await s.register(`${DATE},2015-04-02`);
    s.startWorker();

    const reader = await s.open(`/runs/${sum}`, { as: "reader" });
    await assertText(reader.getByRole("main"), "Only operators can change this.");
    await reader.getByRole("button", { name: "Provide", disabled: true }).focus();
    await reader.keyboard.press("Enter");
    await assertText(toasts(reader), "Your role is read-only");
    assert.equal(await dialog(reader).count(), 0);

    const page = await s.open("/activity");
    await opener(page, "Provide a product").click();
    await assertFocused(dialog(page).getByLabel("Product", { exact: true }));
    await page.keyboard.type(`bil_${DATE}`);
    await assertText(dialog(page).getByRole("alert"), `Did you mean bill_${DATE}`);
    await dialog(page).getByLabel("Product", { exact: true }).fill(`bill_${DATE}`);
    await assertText(dialog(page).getByRole("list", { name: "Runs" }), sum);
    await confirm(page, "Provide");
    await assertState(s, sum, "succeeded");

    await opener(page, "Send a trial alert").click();
    await confirm(page, "Send");
    await eventually(() => assert.match(s.read("told"), /"event":"test"/));

    await opener(page, "Prune").click();
    await dialog(page).getByLabel("Days to keep").fill("1");
    await assertText(dialog(page).getByRole("list", { name: "Runs" }), sum);
    await dialog(page).getByRole("checkbox", { name: "cannot be undone" }).check();
    await confirm(page, "Prune");
    await assertAudit(s, ["provide", "test-alerts", "prune"]);
  },
);

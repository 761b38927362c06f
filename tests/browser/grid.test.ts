import assert from "node:assert/strict";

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

const dates = `${DATE},2015-04-03`;

const table = (page: Page) => page.getByRole("treegrid");
const panel = (page: Page) => page.getByRole("complementary", { name: "Selection" });
const cell = (page: Page, name: string) => page.getByRole("gridcell", { name });
const chip = (page: Page, name: string) =>
  page.getByRole("group", { name: "Show only" }).getByRole("button", { name });

async function assertRows(page: Page, titles: string[]): Promise<void> {
  await eventually(async () => {
    assert.deepEqual(await table(page).locator("bdi").allTextContents(), titles);
  });
}

async function assertCursorOn(page: Page, text: string): Promise<void> {
  await eventually(async () => {
    const cursor = page.locator(`#${await table(page).getAttribute("aria-activedescendant")}`);
    const name = (await cursor.getAttribute("aria-label")) ?? (await cursor.innerText());
    assert.ok(name.includes(text), name);
  });
}

/** Orders fail on the second date until there is a file `mended`, and hold up a late report. */
async function runShop(s: Scene): Promise<void> {
  s.write(
    "p/feeds/loads.pbc",
    `sh { name 'orders'; produce ["orders_#{_date_}"]
          commands "test #{_date_} != 2015-04-02 -o -e mended" }
     sh { name 'stock'; commands 'true' }`,
  );
  s.write(
    "p/reports/daily/sums.pbc",
    `sh { name 'sales'; require ["orders_#{_date_}"]; commands 'true' }
     sh { name 'shelves'; commands 'true' }`,
  );
  await s.build("", '[deadlines]\n"sh_sales_*" = "1h"');
  await s.run(dates, 1);
}

scene("filters find a failure, and the grid follows its rerun by a worker", async (s) => {
  await runShop(s);
  const page = await s.open("/grid");

  const all = ["feeds", "sh_orders", "sh_stock", "reports/daily", "sh_sales", "sh_shelves"];
  await assertRows(page, all);
  await cell(page, "feeds on 2015-04-02: 1 failed, 1 succeeded").waitFor();
  await cell(page, "sh_sales_{date} on 2015-04-02: waiting, late").waitFor();
  await assertText(page.getByRole("main"), "Dates are in UTC");

  await page.getByText("feeds", { exact: true }).click();
  await assertRows(page, ["feeds", ...all.slice(3)]);
  await page.reload();
  await assertRows(page, ["feeds", ...all.slice(3)]);

  await chip(page, "late 1").click();
  await assertRows(page, ["reports/daily", "sh_sales"]);
  await chip(page, "Clear filters").click();

  await page.getByRole("searchbox").fill("DAILY sh_sh");
  await assertRows(page, ["reports/daily", "sh_shelves"]);
  await page.getByRole("searchbox").fill("nothing");
  await page.getByRole("button", { name: "Show all jobs" }).click();

  await s.call("pwc-run pause stock");
  await chip(page, "paused 1").click();
  await assertRows(page, ["feeds", "sh_stock"]);

  await page.goto(`/grid?state=failed&date=${DATE}`);
  await assertText(page.getByRole("main"), "No job fits these filters");

  await page.goto("/grid?state=failed");
  await assertRows(page, ["feeds", "sh_orders"]);
  await page.getByRole("checkbox", { name: "Select all" }).click();
  await assertText(panel(page), "1 failed, 2 succeeded. Actions take only those that are failed.");
  await assertAccessible(page);

  s.write("mended");
  s.startWorker();
  await panel(page).getByRole("button", { name: "Rerun" }).click();
  await assertText(page.getByRole("dialog"), "1 run would be");
  await page.getByRole("dialog").getByRole("button", { name: "Rerun" }).click();
  await page.getByRole("button", { name: "Show all jobs" }).click();

  await cell(page, "sh_sales_{date} on 2015-04-02: succeeded").waitFor();
  assert.equal((await s.status("sh_orders_2015-04-02")).attempts, 2);
  assert.equal((await s.status(`sh_orders_${DATE}`)).attempts, 1);
});

scene("the pointer and the keyboard select cells, rows, dates and ranges", async (s) => {
  await runShop(s);
  const page = await s.open("/grid?until=no-date");
  const press = async (...keys: string[]) => {
    for (const key of keys) {
      await page.keyboard.press(key);
    }
  };

  await cell(page, `sh_stock_{date} on ${DATE}`).hover();
  await page.mouse.down();
  await cell(page, "sh_sales_{date} on 2015-04-02").hover();
  await page.mouse.up();
  await assertText(panel(page), `${DATE} to 2015-04-02: 1 waiting, 3 succeeded`);
  assert.equal(await page.getByRole("gridcell", { selected: true }).count(), 4);

  await cell(page, "sh_orders_{date} on 2015-04-03").click({ modifiers: ["Control"] });
  await assertText(panel(page), "3 jobs × 2 dates");

  await page.getByRole("columnheader", { name: "2015-04-03" }).click();
  await page.getByRole("columnheader", { name: DATE }).click({ modifiers: ["Shift"] });
  await assertText(panel(page), "4 jobs × 3 dates");
  await assertFocused(table(page));

  await press("Escape", "Control+Home", "Home", " ");
  await assertText(panel(page), "2 jobs × 14 dates");
  await press("Enter");
  await assertRows(page, ["feeds", "reports/daily", "sh_sales", "sh_shelves"]);

  await press("End", "Shift+ArrowDown", "Shift+ArrowDown");
  await assertText(panel(page), "3 jobs × 1 date");

  await press("[");
  await assertText(page.getByRole("main"), "These dates have no runs");
  assert.equal(await page.getByRole("gridcell", { selected: true }).count(), 0);

  await press("]", "ArrowLeft");
  await assertCursorOn(page, "sh_sales_{date} on 2015-04-02");
  await press("Enter");
  await page.waitForURL("/runs/sh_sales_2015-04-02");
});

scene("a cell lists its actions, and names are text, at phone width too", async (s) => {
  s.write(
    "p/<i>a&b/jobs.pbc",
    `sh { name %q~${hostile}~; commands 'true' }\nsh { name 'b' ; commands 'true' }`,
  );
  await s.build("", 'project = "<u>one"');
  await s.run();

  s.write("q/pwc.toml", 'project = "two"');
  s.write(
    "q/pulse/coordinator.xml",
    `<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="pulse" timezone="UTC"
         frequency="60" start="${DATE}T00:00Z" end="2016-01-01T00:00Z">
       <action><workflow><app-path>workflow.xml</app-path></workflow></action>
     </coordinator-app>`,
  );
  s.write(
    "q/pulse/workflow.xml",
    `<workflow-app xmlns="uri:oozie:workflow:0.5" name="flow">
       <start to="end"/><end name="end"/>
     </workflow-app>`,
  );
  await s.call("pwc build q");
  await s.call(`pwc-run register q.plan ${DATE}`);
  await s.call("pwc-run mark failed pulse@7");

  const page = await s.open("/grid", { viewport: phone, hasTouch: true });
  await assertRows(page, ["<u>one/<i>a&b", `sh_${hostile}`, "sh_b", "two", "pulse"]);

  await cell(page, `pulse on ${DATE}: 1 failed, 23 waiting`).tap();
  await assertText(panel(page).getByRole("listitem").nth(6), /failed\s+pulse@7/);
  assert.equal(await panel(page).getByRole("listitem").count(), 24);
  await assertFitsWidth(page);
  await assertAccessible(page);

  await page.getByLabel("Project").selectOption("<u>one");
  await assertRows(page, ["<u>one/<i>a&b", `sh_${hostile}`, "sh_b"]);

  await cell(page, `sh_${hostile}_{date} on ${DATE}`).tap();
  await assertText(panel(page).getByRole("listitem"), `sh_${hostile}_${DATE}`);
  await table(page).getByRole("link", { name: hostile }).tap();
  await assertText(page.getByRole("heading", { level: 1 }), `sh_${hostile}_{date}`);
});

scene("thousands of jobs begin as folders, and only rows in sight are drawn", async (s) => {
  for (const folder of ["a", "b"]) {
    s.write(
      `p/${folder}/jobs.pbc`,
      `(1000..1999).each { |n| sh { name "${folder}#{n}"; commands 'true' } }`,
    );
  }
  await s.build();
  await s.register();

  const page = await s.open("/grid");
  await assertRows(page, ["a", "b"]);
  await cell(page, `b on ${DATE}: 1,000 waiting`).waitFor();

  await page.getByText("Expanded").click();
  await table(page).press("Control+End");
  await assertCursorOn(page, "sh_b1999");
  assert.equal(await table(page).getAttribute("aria-rowcount"), "2003");
  assert.ok((await page.getByRole("row").count()) < 100);

  await table(page).evaluate((element) => element.scrollTo(0, element.scrollHeight / 4));
  await table(page).getByRole("link", { name: "sh_a1505" }).waitFor();
});

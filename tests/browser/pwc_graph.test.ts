// The page that `pwc graph` writes, opened as a file, and the drawing that the console shares.

import assert from "node:assert/strict";
import path from "node:path";
import { pathToFileURL } from "node:url";

import type { Page } from "playwright-core";

import { watchedContext } from "./chromium";
import { assertFocused, assertText, DATE, eventually, scene, type Scene } from "./harness";

const jobs = `
  sh { name 'load'; produce ["a_#{_date_}"]; commands 'hive -f orders.hql' }
  sh { name 'report'; require ["a_#{_date_}", "b_#{date_sub(_date_, 1)}"]; produce ["b_#{_date_}"]; commands "make #{_date_}" }
  sh { name '<img src=x onerror=alert(1)>'; require ["b_#{_date_}"]; commands '</script><!-- /*SCRIPT*/ <b>' }
  sh { name '__proto__'; commands 'true' }`;

/** The page may load nothing but itself. */
async function onPage(s: Scene, words: string, act: (page: Page) => Promise<void>) {
  s.write("page.html", await s.call(`pwc graph ${words} --format html`));

  const address = pathToFileURL(path.join(s.folder, "page.html")).href;
  const context = await watchedContext(address, s.faults, { hasTouch: true });
  try {
    const page = await context.newPage();
    await page.goto(address);
    await act(page);
  } finally {
    await context.close();
  }
}

async function assertTexts(page: Page, selector: string, expected: string[]) {
  await eventually(async () => {
    assert.deepEqual((await page.locator(selector).allTextContents()).sort(), [...expected].sort());
  });
}

async function find(page: Page, words: string) {
  await page.getByRole("searchbox").fill(words);
  await page.keyboard.press("Enter");
}

scene("the page finds a run, shows it as text, and goes back", async (s) => {
  s.write("p/daily.pbc", jobs);
  const hostile = `sh_<img src=x onerror=alert(1)>_${DATE}`;

  await onPage(s, `${DATE} p`, async (page) => {
    await page.keyboard.press("/");
    await page.keyboard.type("ORDERS.hql");
    await assertTexts(page, "#matches button", [`sh_load_${DATE}`]);

    await find(page, "sh_report");
    assert.ok(page.url().endsWith(`#sh_report_${DATE}`));
    await assertTexts(page, ".node.upstream .label", [`sh_load_${DATE}`, "sh_report_2015-03-31"]);
    await assertTexts(page, ".node.downstream .label", [hostile]);
    await assertText(page.locator("#details"), /daily.pbc:3[^]*make 2015-04-01/);

    await page.locator(".node.downstream").click();
    await assertTexts(page, "#details h2", [hostile]);
    await assertText(page.locator("#details"), "</script><!-- /*SCRIPT*/ <b>");
    assert.equal(await page.locator("img, #details b").count(), 0);

    await page.goBack();
    await assertTexts(page, ".node.selected .label", [`sh_report_${DATE}`]);
  });
});

scene("the drawing moves by keyboard, mouse and touch", async (s) => {
  s.write("p/daily.pbc", jobs);

  await onPage(s, "p --focus report", async (page) => {
    const node = (name: string) =>
      page.locator("#canvas").getByRole("button", { name: `sh_${name}_{date}` });
    const place = async () => (await node("load").boundingBox())!;

    // One of the three is the job's arrow to itself.
    await assertText(page.locator("#match-count"), "4 jobs");
    assert.equal(await page.locator(".edge").count(), 3);

    await page.getByLabel("Show").press("Tab");
    await assertFocused(node("report"));
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("Enter");
    await assertTexts(page, "#details h2", ["sh_load_{date}"]);
    await assertFocused(node("load"));

    await page.keyboard.press("0");
    const fitted = await place();
    await page.keyboard.press("+");
    assert.ok((await place()).width > fitted.width * 1.2);
    await page.getByRole("button", { name: "Fit" }).click();
    assert.deepEqual(await place(), fitted);

    // A drag that begins on a node does not choose it.
    await node("report").hover();
    await page.mouse.down();
    await page.mouse.move(700, 600, { steps: 3 });
    await page.mouse.up();
    assert.ok((await place()).y > fitted.y + 100);
    await assertTexts(page, "#details h2", ["sh_load_{date}"]);

    const session = await page.context().newCDPSession(page);
    for (const [type, gap] of [
      ["touchStart", 50],
      ["touchMove", 75],
      ["touchMove", 100],
    ] as const) {
      const touchPoints = [600 - gap, 600 + gap].map((x) => ({ x, y: 200 }));
      await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await eventually(async () => assert.ok((await place()).width > fitted.width * 1.8));
  });
});

scene("the page draws only a neighbourhood of 13,000 runs", async (s) => {
  await s.call(["python3", path.resolve("tests/bench/make_estate.py"), "estate"]);

  await onPage(s, "2015-07-15 estate/pbc --focus svc7_area3_load_web2", async (page) => {
    await assertTexts(page, ".node.selected .label", ["sh_svc7_area3_load_web2_2015-07-15"]);
    await assertText(page.locator("#match-count"), "13,000 runs");
    assert.equal(await page.locator("#matches button").count(), 201);

    await find(page, "svc0_area0_load_web1_2015");
    await page.getByLabel("Show").selectOption("Infinity");
    await assertText(page.locator("#shown"), /^the nearest 15\d of/);
    assert.ok((await page.locator(".hidden-count").count()) > 0);
  });
});

scene("the page of no runs says so", async (s) => {
  s.write("p/pwc.toml");

  await onPage(s, `${DATE} p`, async (page) => {
    await assertText(page.locator("#details"), "There are no runs on these dates.");
  });
});

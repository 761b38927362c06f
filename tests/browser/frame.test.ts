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
  scene,
} from "./harness";

const jobs = `
  sh { name 'load'; produce ["table_#{_date_}"]; commands 'true' }
  sh { name 'report'; require ["table_#{_date_}"]; commands 'true' }`;
const load = `sh_load_${DATE}`;

const heading = (page: Page) => page.getByRole("heading", { level: 1 });
const isOfRun = (request: { url(): string }) => request.url().endsWith(`/api/v1/runs/${load}`);

scene("the page keeps its data while the console is away, and then catches up", async (s) => {
  await s.build(jobs);
  await s.register();

  const page = await s.open(`/runs/${load}`);
  const head = page.locator(".page-head");
  await assertText(head, "waiting");

  await s.stopConsole();
  await assertText(page.locator(".banner"), /does not answer.*stood at \d\d:\d\d:\d\d UTC/);
  await assertText(head, "waiting");
  await assertAccessible(page);

  await s.call("pwc-run worker --until-idle");
  await s.startConsole();
  await assertText(head, "succeeded");
  await page.getByText("does not answer").waitFor({ state: "detached" });
});

scene("a view says that there is no store, and fills once there is one", async (s) => {
  const page = await s.open("/grid");
  await assertText(page.getByRole("alert"), "--store");

  await s.build(jobs);
  await s.run();
  await assertText(page.getByRole("main"), "sh_load");
});

scene(
  "polls are conditional, a hidden tab makes none, and an old answer is shown as such",
  async (s) => {
    await s.build(jobs);
    await s.register();

    const page = await s.open("/nowhere");
    await page.clock.install();
    await page.goto(`/runs/${load}`);
    await page.waitForResponse((response) => isOfRun(response) && response.status() === 304);

    // Headless Chromium hides no tab.
    const setHidden = (value: boolean) =>
      page.evaluate((value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      }, value);

    let requests = 0;
    await setHidden(true);
    page.on("request", (request) => (requests += Number(isOfRun(request))));
    await s.run();
    await page.clock.runFor(60_000);
    await page.evaluate(() => fetch("/healthz")); // A poll would have been seen before this one.
    assert.equal(requests, 0);

    await setHidden(false);
    await assertText(page.locator(".page-head"), "succeeded");

    await page.route(`**/api/v1/runs/${load}`, async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, headers: { ...response.headers(), age: "130" } });
    });
    await assertText(page.getByRole("banner"), "2m ago");
    await page.unrouteAll({ behavior: "ignoreErrors" });
  },
);

scene("the keyboard alone reaches views, runs and help", async (s) => {
  await s.build(jobs);
  await s.run();

  const page = await s.open("/nowhere");
  const { keyboard } = page;
  await assertText(heading(page), "Not found");

  await keyboard.press("Tab");
  await assertFocused(page.getByRole("link", { name: "Skip to the content" }));
  await keyboard.press("Enter");
  await assertFocused(heading(page));

  await keyboard.type("gw");
  await assertFocused(page.getByRole("heading", { level: 1, name: "Workers" }));
  assert.match(await page.title(), /^Workers.* · pwc$/);

  // The keys of shortcuts are text in a field, and Enter waits for the search.
  await keyboard.press("/");
  await assertFocused(page.getByRole("combobox"));
  await keyboard.type(`sh_report_${DATE}\n`);
  await assertFocused(page.getByRole("heading", { level: 1, name: `sh_report_${DATE}` }));

  await page.goBack();
  await assertText(heading(page), "Workers");

  const menu = page.getByRole("button", { name: "Signed in as" });
  await menu.press("Enter");
  await assertFocused(page.getByRole("menuitem", { name: "Help" }));
  await keyboard.press("ArrowDown");
  await assertFocused(page.getByRole("menuitem", { name: "Sign out" }));
  await assertAccessible(page);
  await keyboard.press("Escape");
  await assertFocused(menu);

  await keyboard.press("?");
  await assertText(page.getByRole("dialog"), "Go to Timeline");
  await assertAccessible(page);
  await page.getByLabel("Use these shortcuts").press("Space");
  await keyboard.press("Escape");
  await assertFocused(menu);

  await keyboard.type("gt");
  assert.equal(new URL(page.url()).pathname, "/workers");
});

scene("the search shows any name as text, and opens its run", async (s) => {
  await s.build(`sh { name ${JSON.stringify(hostile)}; commands 'true' }`);
  await s.run();

  const id = `sh_${hostile}_${DATE}`;
  const page = await s.open("/nowhere", { viewport: phone });
  await page.getByRole("button", { name: "Search" }).click();

  await page.getByRole("combobox").fill("no such name");
  await assertText(page.getByRole("dialog"), "Nothing matches");

  await page.getByRole("combobox").fill("<img 日本語");
  await assertText(page.getByRole("option").last(), id);
  await assertAccessible(page);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");

  await assertText(heading(page), id);
  await page.reload();
  await assertText(page.locator(".page-head"), "succeeded");
  await assertFitsWidth(page);
});

scene("the theme follows the system until it is switched", async (s) => {
  const page = await s.open("/nowhere", { colorScheme: "dark" });
  const assertTheme = (expected: string) =>
    eventually(async () => {
      const colour = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      assert.equal(Number(/\d+/.exec(colour)) < 128 ? "dark" : "light", expected);
    });

  await assertTheme("dark");
  await page.emulateMedia({ colorScheme: "light" });
  await assertTheme("light");

  await page.getByRole("button", { name: "Switch to dark" }).click();
  await page.reload();
  await assertTheme("dark");
});

scene("times are in the chosen zone, and name it", async (s) => {
  await s.build(jobs, 'zone = "Asia/Kolkata"\n[deadlines]\n"sh_load_*" = "6h"');
  await s.register();

  const page = await s.open(`/runs/${load}`, { timezoneId: "America/New_York" });
  const deadline = page.locator('time[datetime="2015-04-02T00:30:00.000Z"]').first();
  const choose = async (name: string) => {
    await page.getByRole("button", { name: "Time zone" }).click();
    await page.getByRole("menuitemradio", { name }).click();
  };

  await assertText(deadline, /^2015-04-02 06:00(:00)? UTC\+5:30$/);
  await choose("UTC");
  await assertText(deadline, /^2015-04-02 00:30(:00)? UTC$/);
  await choose("America/New_York");
  await assertText(deadline, /^2015-04-01 20:30(:00)? EDT$/);
});

scene("the policy stops markup and other origins, and these tests notice", async (s) => {
  const page = await s.open("/nowhere");
  await heading(page).waitFor();

  const otherOrigin = s.origin.replace("127.0.0.1", "localhost");
  const assertNoticed = (pattern: RegExp) =>
    eventually(() => assert.match(s.faults.join(), pattern));

  await assert.rejects(page.evaluate('document.body.innerHTML = "<b>"'), /TrustedHTML/);
  await assert.rejects(page.evaluate((url) => fetch(url), `${otherOrigin}/healthz`));
  await assertNoticed(/connect-src/);

  await page.evaluate(() => document.body.setAttribute("style", "color: red"));
  await assertNoticed(/style-src/);

  await page.evaluate(() => Object.assign(document.body.style, { width: "200vw", color: "#eee" }));
  await assert.rejects(assertFitsWidth(page), /wider than the window/);
  await assert.rejects(assertAccessible(page), /color-contrast/);

  await page.close();
  s.faults.length = 0;
});

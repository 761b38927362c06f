import assert from "node:assert/strict";
import path from "node:path";

import {
  assertAccessible,
  assertFitsWidth,
  assertText,
  desktop,
  eventually,
  phone,
  scene,
} from "./harness";

scene("every view of the demo is accessible, and fits a phone", async (s) => {
  const demo = s.start(["env", `TMPDIR=${s.folder}`, path.resolve("scripts/demo")]);
  s.origin = await demo.prints(/^(http\S+)\n/m);
  const tokenFile = path.relative(s.folder, await demo.prints(/^token file: (.*)\n/m));

  const page = await s.open("/", { as: "nobody" });
  await page.getByLabel("Token").fill(s.read(tokenFile).split(/\s/)[0]!);
  await page.keyboard.press("Enter");
  await assertText(page.getByRole("main"), "duplicate key");

  const [, date] = /sh_load_payments_([\d-]{10})/.exec(await page.getByRole("main").innerText())!;
  const views = {
    "/": "sh_report_daily_revenue",
    "/grid": "sh_load_payments",
    "/jobs/sh_load_orders_{date}": "load/tables.pbc",
    [`/runs/sh_load_payments_${date}`]: "duplicate key",
    [`/runs/sh_report_daily_revenue_${date}`]: "sh_load_payments",
    "/runs/recommendations@13": "customer-features",
    "/runs/nothing": "Press / to search",
    [`/graph?run=sh_build_revenue_${date}`]: "sh_load_payments",
    "/timeline": "sh_load_clicks",
    "/workers": "database",
    "/activity": "carrier_invoices",
    "/activity?tab=alerts": "sh_load_payments",
  };

  for (const [address, text] of Object.entries(views)) {
    await page.goto(address);

    for (const [viewport, colorScheme] of [
      [desktop, "light"],
      [phone, "dark"],
    ] as const) {
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme });
      await page.locator(`[data-theme=${colorScheme}]`).waitFor();
      await page.getByRole("main").getByText(text).first().waitFor({ state: "attached" });

      await eventually(() => assertFitsWidth(page));
      await assertAccessible(page);
    }
  }

  demo.process.kill("SIGINT");
  await demo.ended;
  assert.ok(!s.exists(path.dirname(tokenFile)), "the demo leaves its folder behind");
});

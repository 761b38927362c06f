import assert from "node:assert/strict";

import type { Page } from "playwright-core";

import { assertAccessible, assertFocused, assertText, DATE, hostile } from "./harness";
import { phone, scene } from "./harness";

/** The title is a node's name and its state. */
function node(page: Page, title: string) {
  return page.locator(".drawing").getByRole("button", { name: title, exact: true });
}

const panelOf = (page: Page) => page.getByRole("region", { name: "The selected node" });

scene("the graph is walked, and follows a worker without moving", async (s) => {
  await s.build(`
    (1..5).each do |n|
      sh { name "s#{n}"; require ["p#{n - 1}"] if n > 1; produce ["p#{n}"]; commands 'true' }
    end`);
  await s.register();

  const page = await s.open("/graph");
  const step = (number: number, state = "waiting") => node(page, `sh_s${number}_${DATE}, ${state}`);
  const heading = page.getByRole("heading", { level: 1 });

  await page.getByLabel("Find a job or a run").fill("s1");
  await page.getByRole("link", { name: `sh_s1_${DATE}` }).click();
  await step(3).getByText("+1").waitFor();
  await assertText(page.locator(".drawing"), "p2");

  await step(1).focus();
  for (const key of ["ArrowRight", "ArrowRight", "Enter"]) {
    await page.keyboard.press(key);
  }
  await assertText(panelOf(page), new RegExp(`^sh_s3_${DATE}[^]*sh_s2_${DATE}`));

  await page.keyboard.press("Enter");
  await step(5).waitFor();
  await assertText(heading, `sh_s3_${DATE}`);
  await assertFocused(step(3));

  await page.getByRole("radiogroup", { name: "Steps upstream" }).getByText("1").click();
  await step(1).waitFor({ state: "detached" });
  await page.goBack();
  await assertText(heading, `sh_s1_${DATE}`);
  await step(5).waitFor({ state: "detached" });

  await page.getByRole("button", { name: "Zoom in" }).click();
  const view = await page.locator(".scene").getAttribute("transform");
  s.startWorker();
  await step(3, "succeeded").waitFor();
  assert.equal(await page.locator(".scene").getAttribute("transform"), view);

  // On a phone the graph is upright, and the keys turn with it.
  await page.setViewportSize(phone);
  await page.locator(".line[transform^=matrix]").first().waitFor({ state: "attached" });
  await step(1, "succeeded").press("ArrowDown");
  await assertFocused(step(2, "succeeded"));

  await page.getByRole("link", { name: "Show jobs" }).click();
  await node(page, "sh_s2_{date}, succeeded").click();
  await panelOf(page).getByRole("link", { name: "Open the job" }).click();
  await page.waitForURL(/\/jobs\/sh_s2/);
});

scene("a crowd is summed up and can be listed, and any name is text", async (s) => {
  const name = `%q[${hostile}]`;
  await s.build(`
    (1..60).each { |n| sh { name "part#{n}"; produce [${name}]; commands 'true' } }
    sh { name ${name}; require [${name}]; commands 'true' }`);
  await s.register();
  await s.call("pwc-run mark succeeded --filter ^sh_part");
  await s.call(`pwc-run mark failed sh_part42_${DATE}`);

  const page = await s.open(`/graph?run=sh_part42_${DATE}`);
  const panel = panelOf(page);

  await node(page, `sh_${hostile}_${DATE}, waiting`).dblclick();
  await assertText(page.getByRole("heading", { level: 1 }), hostile);
  await node(page, `sh_part42_${DATE}, failed`).waitFor();

  await node(page, "52 more upstream: 52 succeeded").click();
  await assertText(panel, `All that sh_${hostile}_${DATE} needs`);
  await assertText(panel.getByRole("listitem").first(), `failed ${hostile}`);
  await assertAccessible(page);

  await panel.getByRole("button", { name: "Next page" }).click();
  await assertText(panel, `sh_part50_${DATE}`);
  await panel.getByLabel("Filter by name").fill("part9_");
  await panel.getByRole("link", { name: `sh_part9_${DATE}` }).click();
  await assertText(page.getByRole("heading", { level: 1 }), "sh_part9_");
});

scene("a workflow shows the way that it took, down into a sub-workflow", async (s) => {
  const action = (name: string, body: string) =>
    `<action name="${name}">${body}<ok to="end"/><error to="fail"/></action>`;
  const workflow = (start: string, nodes: string) => `
    <workflow-app xmlns="uri:oozie:workflow:0.5" name="w"><start to="${start}"/>${nodes}
      <kill name="fail"><message>no</message></kill><end name="end"/></workflow-app>`;

  const condition = "${fs:exists('file:///nowhere/&lt;img src=x onerror=alert(1)>')}";
  const choice = `<switch><case to="end">${condition}</case><default to="call"/></switch>`;
  const call = action("call", "<sub-workflow><app-path>child</app-path></sub-workflow>");
  const shell = `<shell xmlns="uri:oozie:shell-action:1.0"><exec>false</exec></shell>`;

  s.write("p/workflow.xml", workflow("any", `<decision name="any">${choice}</decision>${call}`));
  s.write("p/child/workflow.xml", workflow("inner", action("inner", shell)));
  s.write(
    "p/coordinator.xml",
    `<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="c" timezone="UTC" frequency="1440"
        start="${DATE}T00:00Z" end="2016-01-01T00:00Z">
      <action><workflow><app-path>workflow.xml</app-path></workflow></action></coordinator-app>`,
  );
  await s.build();
  await s.run(DATE, 1);

  const page = await s.open("/runs/c@1");
  const strip = page.getByRole("group", { name: "The selected step" });

  await node(page, "end, end · not taken").waitFor();
  await node(page, "any, decision · succeeded").click();
  await assertText(strip, /case 1\s.*<img src=x[^]*default\s*call\s*\(taken\)/);

  await node(page, "call, sub-workflow · failed").dblclick();
  await node(page, "inner, shell · failed").waitFor();
  await assertText(strip, "status 1");
  await assertAccessible(page);

  await page.getByRole("button", { name: "Workflow", exact: true }).click();
  await node(page, "fail, kill · reached").waitFor();
});

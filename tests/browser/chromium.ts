import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import path from "node:path";

import axe from "axe-core";
import { chromium } from "playwright-core";
import type { Browser, BrowserContext, BrowserContextOptions, Page } from "playwright-core";

import { patience } from "./waiting";

export const desktop = { width: 1280, height: 800 };
export const phone = { width: 360, height: 740 };

let browser: Promise<Browser> | undefined;

function launch(): Promise<Browser> {
  return chromium.launch({
    executablePath:
      process.env.PWC_CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim(),
    args: [
      "--disable-gpu",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    ],
  });
}

export async function closeBrowser(): Promise<void> {
  await (await browser)?.close();
}

/**
 * Makes a profile of its own, which may load only addresses that start with `origin`. All that no
 * page may do is added to `faults`.
 */
export async function watchedContext(
  origin: string,
  faults: string[],
  options: BrowserContextOptions = {},
): Promise<BrowserContext> {
  browser ??= launch();
  const context = await (await browser).newContext({ viewport: desktop, ...options });
  context.setDefaultTimeout(patience);

  // Chromium also logs what the content security policy has refused.
  context.on("console", (message) => {
    const isRefusal = /^Failed to load resource: (?!.*status of 500)/.test(message.text());
    const isOfApi = message.location().url.startsWith(`${origin}/api/`);

    // A view has to cope with the API's refusals, and with a server that is away.
    if (message.type() === "error" && !(isRefusal && isOfApi)) {
      faults.push(`the browser logs: ${message.text()} (${message.location().url})`);
    }
  });
  context.on("weberror", (error) => faults.push(`uncaught: ${error.error().stack}`));
  context.on("dialog", (dialog) => {
    faults.push(`a script has opened a prompt: ${dialog.message()}`);
    void dialog.dismiss();
  });
  context.on("request", (request) => {
    if (!request.url().replace("blob:", "").startsWith(origin)) {
      faults.push(`a request leaves the origin: ${request.url()}`);
    }
  });

  const assets = process.env.PWC_ASSETS;
  if (assets) {
    await context.route("**/assets/console.*", (route) =>
      route.fulfill({ path: path.join(assets, path.basename(route.request().url())) }),
    );
  }
  return context;
}

/** Asserts that axe-core finds nothing against WCAG 2.2 AA or its own best practices. */
export async function assertAccessible(page: Page): Promise<void> {
  if (!(await page.evaluate(() => "axe" in window))) {
    await page.evaluate(axe.source);
  }

  const { violations } = await page.evaluate(() =>
    (window as unknown as { axe: typeof axe }).axe.run({
      resultTypes: ["violations"],
      rules: { "target-size": { enabled: true } },
      preload: false,
    }),
  );

  const found = violations.flatMap(({ id, nodes }) =>
    nodes.slice(0, 3).map((node) => `${id}: ${node.html}\n${node.failureSummary}`),
  );
  assert.equal(found.length, 0, `${page.url()}\n${found.join("\n\n")}`);
}

/** Asserts that the page as a whole does not scroll sideways. A part of it may. */
export async function assertFitsWidth(page: Page): Promise<void> {
  const excess = await page.evaluate(
    () => document.documentElement.scrollWidth - document.documentElement.clientWidth,
  );
  assert.equal(excess, 0, `${page.url()} is ${excess} pixels wider than the window`);
}

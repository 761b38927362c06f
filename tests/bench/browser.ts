// Opens pages of pwc-console in Chromium for console.py. Each line of input is a question in JSON,
// and each line of output is its answer.

import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import type { Page, Request } from "playwright-core";

import { closeBrowser, watchedContext } from "../browser/chromium";

interface Question {
  name: "secondsUntilUsable" | "requestsOf";
  token: string;
  url: string;
  selector: string;
}

declare global {
  var usableAfter: Promise<number>;
}

// This runs in the page. A task that a frame's callback posts comes after that frame is painted.
function watchFor(selector: string): void {
  globalThis.usableAfter = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (document.querySelector(selector)) {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() / 1000)));
      }
    });
    observer.observe(document, { childList: true, subtree: true });
  });
}

async function secondsUntilUsable(page: Page, { url, selector }: Question) {
  await page.addInitScript(watchFor, selector);
  await page.goto(url, { waitUntil: "commit" });

  const giveUp = async () => {
    await sleep(120_000, undefined, { ref: false });
    throw new Error(`${url} does not show ${selector}`);
  };
  return Promise.race([page.evaluate(() => globalThis.usableAfter), giveUp()]);
}

// The page's clock is wound on, and stands still while it waits for an answer. The result has, for
// each address that the page has asked for, the seconds at which it did.
async function requestsOf(page: Page, { url }: Question) {
  const seconds = 65;
  const step = 0.5;
  const times: Record<string, number[]> = {};
  const unanswered = new Set<Request>();
  let elapsed = 0;

  page.on("request", (request) => {
    const { pathname, search } = new URL(request.url());
    unanswered.add(request);
    (times[pathname + search] ??= []).push(elapsed);
  });
  page.on("requestfinished", (request) => unanswered.delete(request));
  page.on("requestfailed", (request) => unanswered.delete(request));

  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 1000);
  await page.goto(url);

  for (; elapsed < seconds; elapsed += step) {
    await page.clock.runFor(1000 * step);
    do {
      await sleep(5);
    } while (unanswered.size > 0);
  }
  return times;
}

const questions = { secondsUntilUsable, requestsOf };

for await (const line of createInterface({ input: process.stdin })) {
  const question = JSON.parse(line) as Question;

  // Each page has a profile of its own, so nothing is in its cache.
  const faults: string[] = [];
  const profile = await watchedContext(new URL(question.url).origin, faults);
  const page = await profile.newPage();
  await page.addInitScript((token) => localStorage.setItem("pwc.token", token), question.token);

  const answer = await questions[question.name](page, question);
  await profile.close();

  assert.deepEqual(faults, []);
  console.log(JSON.stringify(answer));
}
await closeBrowser();

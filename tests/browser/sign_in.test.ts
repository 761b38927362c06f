import assert from "node:assert/strict";

import type { Page } from "playwright-core";

import { assertAccessible, assertFocused, assertText, DATE, scene, tokens } from "./harness";

const job = "sh { name 'load'; commands 'true' }";

const heading = (page: Page) => page.getByRole("heading", { level: 1 });
const signedInAs = (page: Page, user: string) =>
  page.getByRole("button", { name: `Signed in as ${user}` });

async function pasteToken(page: Page, token: string): Promise<void> {
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
}

async function historyOf(page: Page): Promise<string[]> {
  const session = await page.context().newCDPSession(page);
  const { entries } = await session.send("Page.getNavigationHistory");
  return entries.map((entry) => entry.url);
}

scene("a token leads to the view that was asked for, and is in no address", async (s) => {
  await s.build(job);
  await s.run();

  const page = await s.open(`/runs/sh_load_${DATE}`, { as: "nobody" });
  const addresses: string[] = [];
  page.on("request", (request) => addresses.push(request.url()));

  await assertFocused(page.getByLabel("Token"));
  await assertAccessible(page);

  for (const wrong of ["wrong", "トークン"]) {
    await pasteToken(page, wrong);
    await assertText(page.getByRole("alert"), "does not know this token");
  }

  await pasteToken(page, ` ${tokens.operator} `);
  await assertText(heading(page), `sh_load_${DATE}`);
  await page.reload();
  await signedInAs(page, "alice").waitFor();

  addresses.push(...(await historyOf(page)));
  assert.ok(addresses.some((address) => address.includes("/api/v1/runs/")));
  assert.ok(!addresses.join().includes(tokens.operator));
  assert.deepEqual(await page.context().cookies(), []);
});

scene("the printed link signs in once, and its code leaves the address", async (s) => {
  await s.build(job);
  await s.run();
  s.write("tokens", `${tokens.operator} operator alice\n`);

  // The console prints the link only on a terminal.
  const line = "exec pwc-console --listen 127.0.0.1:0 --token-file tokens";
  const link = await s.start(["script", "-qc", line, "/dev/null"]).prints(/(http\S+#code=\S+)\s/);
  s.origin = new URL(link).origin;

  const page = await s.open(link, { as: "nobody" });
  await signedInAs(page, "alice").waitFor();
  assert.deepEqual(await historyOf(page), ["about:blank", `${s.origin}/`]);

  const stranger = await s.open(link, { as: "nobody" });
  await assertText(stranger.getByRole("alert"), "link has been used");
  assert.equal(stranger.url(), `${s.origin}/`);

  const refused = page.waitForResponse("**/sign-in");
  await page.goto(link);
  assert.equal((await refused).status(), 401);
  await signedInAs(page, "alice").waitFor();
});

scene("signing out forgets the token in every tab", async (s) => {
  const page = await s.open("/workers");
  const other = await page.context().newPage();
  await other.goto("/grid");
  await signedInAs(other, "alice").waitFor();

  await signedInAs(page, "alice").click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();

  await assertText(heading(page), "Sign in");
  await assertText(heading(other), "Sign in");
  assert.equal(await page.evaluate(() => localStorage.length), 0);
});

scene("a reader is told so, and is signed out once the token is withdrawn", async (s) => {
  await s.build(job);
  await s.run();

  const page = await s.open("/", { as: "reader" });
  await signedInAs(page, "bob").waitFor();
  await assertText(page.getByRole("banner"), "read-only");

  s.write("tokens", `${tokens.operator} operator alice\n`);
  await assertText(page.getByRole("alert"), "no longer accepts your token");
});

scene("behind a proxy nobody is asked for a token", async (s) => {
  const secret = "proxy-secret-0123456789abcdef0123456789";
  s.write("secret", secret);
  await s.startConsole("--proxy 127.0.0.1 --proxy-secret-file secret");

  const extraHTTPHeaders = { "X-Proxy-Secret": secret, "X-Forwarded-User": "carol" };
  const page = await s.open("/", { as: "nobody", extraHTTPHeaders });
  await signedInAs(page, "carol").click();

  await page.getByRole("menuitem", { name: "Help" }).waitFor();
  assert.equal(await page.getByRole("menuitem", { name: "Sign out" }).count(), 0);

  // This is how a proxy answers once its own session has ended.
  const redirect = { status: 302, headers: { Location: "/sign-on" } };
  await page.route("**/api/**", (route) => route.fulfill(redirect));
  await assertText(page.getByRole("alert").first(), /sign in again.*Reload/s);
});

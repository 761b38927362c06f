// A scratch project with the real programs, a console on its store, and Chromium on the console.

import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import type { BrowserContext, BrowserContextOptions, Locator, Page } from "playwright-core";

import type { Schemas } from "../../runtime/console/page/app/api";
import { watchedContext } from "./chromium";
import { eventually } from "./waiting";

export { assertAccessible, assertFitsWidth, desktop, phone } from "./chromium";
export { eventually } from "./waiting";

export const DATE = "2015-04-01";

/** The operator is alice, and the reader is bob. */
export const tokens = {
  operator: "operator-token-0123456789abcdef0123456789",
  reader: "reader-token-0123456789abcdef0123456789ab",
};

/** If a page took this for markup, it would run a script or load a file, and so fail the test. */
export const hostile = `<img src=x onerror=alert(1)></script>"'&amp;%2F?#/../ 日本語`;

export interface OpenOptions extends BrowserContextOptions {
  as?: keyof typeof tokens | "nobody";
}

/** A program that runs beside the test. */
export class Program {
  /** This is what it has printed so far, and `messages` what it has written to standard error. */
  output = "";
  messages = "";
  readonly ended: Promise<number | null>;

  constructor(readonly process: ChildProcess) {
    process.stdout?.setEncoding("utf8").on("data", (text: string) => (this.output += text));
    process.stderr?.setEncoding("utf8").on("data", (text: string) => (this.messages += text));
    this.ended = once(process, "close").then(() => process.exitCode);
  }

  /** Waits until the output has a match, and gives its first group. */
  async prints(pattern: RegExp): Promise<string> {
    const find = () => pattern.exec(this.output)?.[1];
    const failure = () => `no ${pattern} in: ${this.output}${this.messages}`;

    await eventually(() => assert.ok(find() ?? this.process.exitCode !== null, failure()));
    return find() ?? assert.fail(failure());
  }

  /** A worker stops its jobs only on a second signal. */
  async stop(): Promise<void> {
    while (this.process.kill()) {
      await Promise.race([this.ended, sleep(100)]);
    }
  }
}

/** Sources go under `p/`, and programs that stand in for outside ones under `bin/`. */
export class Scene {
  readonly folder = mkdtempSync(path.join(tmpdir(), "pwc-browser-"));

  /** This is the console's address, once it has been started. */
  origin = "";

  /** The test fails if any is left at its end. */
  readonly faults: string[] = [];

  private console: Program | undefined;
  private readonly programs: Program[] = [];
  private readonly contexts: BrowserContext[] = [];

  write(name: string, text = "", mode = 0o600): void {
    const file = path.join(this.folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text, { mode });
  }

  read(name: string): string {
    return readFileSync(path.join(this.folder, name), "utf8");
  }

  exists(name: string): boolean {
    return existsSync(path.join(this.folder, name));
  }

  /** A command is a list of words, or a line whose words hold no spaces. */
  start(command: string | string[]): Program {
    const [name = "", ...words] = Array.isArray(command) ? command : command.trim().split(/ +/);
    const PATH = `${this.folder}/bin:${process.env.PWC_BIN}:${process.env.PATH}`;

    const program = new Program(
      spawn(name, words, { cwd: this.folder, env: { ...process.env, PATH } }),
    );
    this.programs.push(program);
    return program;
  }

  /** Runs a command to its end, and gives its output. */
  async call(command: string | string[], status = 0): Promise<string> {
    const program = this.start(command);
    program.process.stdin?.end();

    assert.equal(await program.ended, status, `${String(command)}\n${program.messages}`);
    return program.output;
  }

  /** Builds p.plan, for the years 2015 and 2016 unless the settings have other `[dates]`. */
  async build(jobs = "", settings = ""): Promise<void> {
    const dates = "[dates]\nfirst = 2015-01-01\nlast = 2016-12-31\n";

    this.write("p/pwc.toml", settings.includes("[dates]") ? settings : `${settings}\n${dates}`);
    if (jobs) {
      this.write("p/jobs.pbc", jobs);
    }
    await this.call("pwc build p");
  }

  /** The status is 1 if a run does not succeed. */
  async run(dates = DATE, status = 0): Promise<void> {
    await this.call(`pwc-run run p.plan ${dates} --no-wait`, status);
  }

  async register(dates = DATE): Promise<void> {
    await this.call(`pwc-run register p.plan ${dates}`);
  }

  startWorker(options = ""): Program {
    return this.start(`pwc-run worker ${options}`);
  }

  /** Gives the run as the command line sees it. */
  async status(id: string): Promise<Schemas["Run"]> {
    const row = await this.call(["pwc-run", "status", "--format=jsonl", "--", id]);
    return JSON.parse(row) as Schemas["Run"];
  }

  /** A console that is started again has the same address. */
  async startConsole(options = ""): Promise<void> {
    const address = this.origin ? new URL(this.origin).host : "127.0.0.1:0";

    if (!this.exists("tokens")) {
      this.write("tokens", `${tokens.operator} operator alice\n${tokens.reader} read-only bob\n`);
    }
    this.console = this.start(`pwc-console --listen ${address} --token-file tokens ${options}`);
    this.origin = await this.console.prints(/^(http\S+)\n/);
  }

  async stopConsole(): Promise<void> {
    await this.console?.stop();
  }

  /** Opens a view in a new profile, which is signed in. It starts the console if need be. */
  async open(address = "/", { as = "operator", ...options }: OpenOptions = {}): Promise<Page> {
    if (!this.origin) {
      await this.startConsole();
    }

    const localStorage = as === "nobody" ? [] : [{ name: "pwc.token", value: tokens[as] }];
    const context = await watchedContext(this.origin, this.faults, {
      baseURL: this.origin,
      timezoneId: "UTC",
      storageState: { cookies: [], origins: [{ origin: this.origin, localStorage }] },
      ...options,
    });
    this.contexts.push(context);

    const page = await context.newPage();
    await page.goto(address);
    return page;
  }

  async close(): Promise<void> {
    await Promise.all(this.contexts.map((context) => context.close()));
    await Promise.all(this.programs.map((program) => program.stop()));
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** Declares a test that has a scene of its own. */
export function scene(name: string, body: (scene: Scene) => Promise<void>): void {
  test(name, async (context) => {
    const scene = new Scene();

    try {
      await body(scene);
    } catch (error) {
      scene.faults.forEach((fault) => context.diagnostic(fault));
      throw error;
    } finally {
      await scene.close();
    }
    assert.deepEqual(scene.faults, []);
  });
}

/** Waits until the element's text holds the text, or a match. */
export async function assertText(element: Locator, expected: string | RegExp): Promise<void> {
  await eventually(async () => {
    const text = await element.innerText();
    const holds = typeof expected === "string" ? text.includes(expected) : expected.test(text);
    assert.ok(holds, `${String(expected)} is not in: ${text}`);
  });
}

export async function assertFocused(element: Locator): Promise<void> {
  await element.and(element.page().locator(":focus")).waitFor();
}

import { setTimeout as sleep } from "node:timers/promises";

/** Only a fault takes this many milliseconds, however busy the machine is. */
export const patience = Number(process.env.PWC_PATIENCE ?? 60) * 1000;

/** Tries an assertion until it holds, and gives its result. */
export async function eventually<T>(assertion: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + patience;

  for (;;) {
    try {
      return await assertion();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await sleep(50);
    }
  }
}

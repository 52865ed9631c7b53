import { test as base, expect } from "@playwright/test";
import { App } from "./app";
import { type Backend, startBackend } from "./backend";
import { startWire, type Wire } from "./wire";

export { expect };

interface PerTest {
  app: App;
  wire: Wire;
  /** Console errors that the test provokes on purpose. */
  expectedErrors: RegExp[];
}

export const test = base.extend<PerTest, { backend: Backend; token: string }>({
  backend: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
    async ({}, use) => {
      const backend = await startBackend();
      await use(backend);
      await backend.close();
    },
    { scope: "worker" },
  ],

  token: [
    async ({ backend }, use) => use(await backend.issueToken("reader@example.com")),
    { scope: "worker" },
  ],

  wire: async ({ backend }, use) => {
    const wire = await startWire(Number(backend.signInLink.port));
    await use(wire);
    wire.close();
  },

  baseURL: ({ wire }, use) => use(wire.url),

  // biome-ignore lint/correctness/noEmptyPattern: as above
  expectedErrors: ({}, use) => use([/^Failed to load resource/]),

  /** Fails any test in which a page throws, breaks the CSP or calls another origin. */
  app: async ({ page, context, backend, token, wire, expectedErrors }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => {
      if (!request.url().startsWith(`${wire.url}/`)) faults.push(`Requested ${request.url()}`);
    });
    await use(new App(page, token));
    await backend.cue();
    expect(faults.filter((fault) => !expectedErrors.some((known) => known.test(fault)))).toEqual(
      [],
    );
  },
});

import { test as base, expect } from "@playwright/test";
import { App, bearer } from "./app";
import { type Backend, startBackend } from "./backend";
import { Sites } from "./sites";
import { startWire, type Wire } from "./wire";

export { expect };

const METRICS_TOKEN = "for-the-tests";

let guests = 0;

async function scrape(backend: Backend): Promise<string> {
  // The server could close an idle connection just as that is used again.
  const headers = { ...bearer(METRICS_TOKEN), Connection: "close" };
  return (await fetch(`${backend.url}/metrics`, { headers })).text();
}

interface PerTest {
  app: App;
  wire: Wire;
  sites: Sites;
  watch: undefined;
  /** Console errors that the test provokes on purpose. */
  expectedErrors: RegExp[];
}

export const test = base.extend<PerTest, { backend: Backend; token: string }>({
  backend: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
    async ({}, use) => {
      const backend = await startBackend({
        ROUNDTABLE_TRUSTED_PROXIES: "127.0.0.1",
        ROUNDTABLE_METRICS_TOKEN: METRICS_TOKEN,
      });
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
    const wire = await startWire(Number(new URL(backend.url).port));
    await use(wire);
    wire.close();
  },

  baseURL: ({ wire }, use) => use(wire.url),

  /** Each test is a different guest, with a whole allowance. The range is kept for examples. */
  // biome-ignore lint/correctness/noEmptyPattern: as above
  extraHTTPHeaders: ({}, use) => use({ "X-Forwarded-For": `2001:db8:${++guests}::1` }),

  sites: async ({ page }, use) => {
    const sites = new Sites(page);
    await use(sites);
    await sites.close();
  },

  // biome-ignore lint/correctness/noEmptyPattern: as above
  expectedErrors: ({}, use) => use([/^Failed to load resource/]),

  app: async ({ page, backend, token }, use) => {
    await use(new App(page, token));
    await backend.cue();
    // A run that went on would follow the next test's cues, and be counted among its calls.
    await expect
      .poll(() => scrape(backend), { intervals: [50] })
      .toContain("\nroundtable_runs_running 0");
  },

  /** Fails any test in which a page throws, breaks the CSP or calls another origin. */
  watch: [
    async ({ context, wire, sites, expectedErrors }, use) => {
      const faults: string[] = [];
      context.on("weberror", (error) => faults.push(error.error().message));
      context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      context.on("request", (request) => {
        const { origin } = new URL(request.url());
        if (![wire.url, ...sites.origins].includes(origin))
          faults.push(`Requested ${request.url()}`);
      });
      await use(undefined);
      expect(faults.filter((fault) => !expectedErrors.some((known) => known.test(fault)))).toEqual(
        [],
      );
    },
    { auto: true },
  ],
});

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

function findChromium(): string {
  // The shell builds no browser window around each test's page, which saves a fifth of the CPU.
  const names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM_PATH ?? onPath.find(existsSync);
  if (!found) throw new Error("No Chromium was found. Install it, or set CHROMIUM_PATH.");
  return found;
}

// Chromium heeds only the last such list, so Playwright's has to be repeated where it matters.
const FEATURES_OFF = [
  // Otherwise each test's window renders two pages for an address bar that no one sees.
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  // These call out to the network.
  "AimEnabled",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PreconnectToSearch",
  // These upset automation.
  "AvoidCorsURLLoaderRestartOnRedirect",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsFirstBalancedModeAutoEnable",
  "HttpsUpgrades",
  "PaintHolding",
  "ThirdPartyStoragePartitioning",
];

export default defineConfig({
  // Each worker starts its own server and scripted council.
  workers: 3,
  forbidOnly: true,
  reporter: "list",
  // Generous, so that a busy machine is slow and not red.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: findChromium(), args: [`--disable-features=${FEATURES_OFF}`] },
  },
  projects: [
    { name: "e2e", testDir: "e2e", testMatch: "*.spec.ts", fullyParallel: true },
    { name: "screenshots", testDir: "e2e", testMatch: "screenshots.ts" },
    { name: "picture", testDir: "e2e", testMatch: "picture.ts" },
    { name: "benchmarks", testDir: "../benchmarks/web", testMatch: "*.bench.ts", workers: 1 },
  ],
});

import type { Page } from "@playwright/test";
import type { ModelList } from "../../src/api/types";

export const FIVE_SEATS = [
  "north/alpha",
  "south/beta",
  "west/gamma",
  "north/delta",
  "south/epsilon",
];

export const PREPARING: Partial<ModelList> = {
  status: "preparing",
  models: [],
  downloads: [
    { name: "First model", stage: "ready", done_bytes: 270e6, total_bytes: 270e6 },
    { name: "Second model", stage: "downloading", done_bytes: 290e6, total_bytes: 720e6 },
    { name: "Third model", stage: "waiting", done_bytes: 0, total_bytes: 1.1e9 },
  ],
};

export const UNAVAILABLE: Partial<ModelList> = {
  status: "unavailable",
  models: [],
  problems: [
    { code: "NO_PROVIDER", message: "No model is on offer.", remedy: "Set `OPENAI_API_KEY`." },
  ],
};

/** The scripted provider is always ready, so its other states are laid over the real reply. */
export async function alterModels(page: Page, change: (list: ModelList) => Partial<ModelList>) {
  await page.route("**/api/v1/models?*", async (route) => {
    const list: ModelList = await (await route.fetch()).json();
    await route.fulfill({ json: { ...list, ...change(list) } });
  });
}

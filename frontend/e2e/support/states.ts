import { expect, type Page } from "@playwright/test";
import type { ModelList } from "../../src/api/types";
import type { App } from "./app";
import type { Backend } from "./backend";
import type { Wire } from "./wire";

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
  await page.route("**/api/v1/models", async (route) => {
    const list: ModelList = await (await route.fetch()).json();
    await route.fulfill({ json: { ...list, ...change(list) } });
  });
}

interface Scene {
  app: App;
  page: Page;
  backend: Backend;
  wire: Wire;
  expectedErrors: RegExp[];
  /** Inspects the page as it is now. `focus` is a selector to scroll to. */
  look(name: string, focus?: string): Promise<void>;
}

/** Walks through every state of the app, for the accessibility test and for the screenshots. */
export const TOURS: Record<string, (scene: Scene) => Promise<void>> = {
  async "the first page"({ app, page, look }) {
    await app.open();
    await expect(app.button(/hits/)).toBeVisible();
    await look("home");
    for (const [name, trigger, content] of [
      ["picker", /^Change the council/, "Omega"],
      ["rounds", "1 round", "Every seat answers"],
      ["tools", "Tools", "Restore the default"],
      ["note", "Add context", "Every model reads"],
    ] as const) {
      await app.button(trigger).click();
      await expect(page.getByRole("dialog")).toContainText(content);
      await look(name);
      await page.keyboard.press("Escape");
      await expect(page.getByRole("dialog")).toBeHidden();
    }
    await page.getByRole("tab", { name: "Auditable" }).click();
    await look("locked");
    await app.button("Sign in to unlock").click();
    await expect(page.getByRole("dialog")).toBeVisible();
    await look("sign-in");
  },

  async "models that are not ready"({ app, page, look }) {
    await alterModels(page, () => PREPARING);
    await app.open();
    await expect(page.getByRole("progressbar")).toHaveCount(3);
    await look("preparing");
    await alterModels(page, () => UNAVAILABLE);
    await expect(page.getByText("No model is on offer.")).toBeVisible();
    await look("unavailable");
  },

  async "a run that is stopped"({ app, page, backend, wire, look }) {
    await backend.cue("hesitant", "hold:answer");
    await app.open();
    await app.ask();
    await expect(app.button("Thinking…")).toBeVisible();
    await expect(app.turn("Gamma 3").locator(".katex")).toBeVisible();
    await look("streaming");
    wire.cut();
    await expect(page.getByText("Reconnecting")).toBeVisible();
    await look("reconnecting");
    wire.mend();
    await app.button("Stop").click();
    await app.finished();
    await look("stopped");
  },

  async "a ragged debate"({ app, page, backend, look }) {
    await backend.cue("ragged", "fail:gamma", "fail:organizer");
    await app.open({ usage: "shown" });
    await app.ask();
    await app.finished();
    await look("ragged-turns", '[data-round="0"]');
    await look("failed-result", ".run-result");
    await backend.cue();
    await app.button("Retry").click();
    await expect(page.getByText("Whole run")).toBeVisible();
    await expect(app.button("Copy the conclusion")).toBeVisible();
    await look("conclusion", ".run-result");
  },

  async "five seats"({ app, backend, look }) {
    await backend.cue("traps");
    await app.open({ council: JSON.stringify(FIVE_SEATS) });
    await app.ask();
    await app.finished();
    await look("five-seats", ".run");
    await app
      .button(/^Expand Beta/)
      .first()
      .click();
    await look("expanded", ".run");
  },

  async "an audit"({ app, page, backend, look }) {
    await backend.cue("hold:brief");
    await app.openSignedIn({ mode: "auditable" });
    await app.ask();
    await expect(app.brief).toContainText("Writing the brief");
    await look("critiques", '[data-round="1"]');
    await backend.cue();
    await app.finished();
    await page.reload();
    await expect(app.brief).toBeVisible();
    await look("brief", ".run");
    await app.button(/rejected/).click();
    await look("rejected", ".rejected");
    await app.button("Copy the brief").press("Tab");
    await expect(page.getByRole("tooltip")).toBeVisible();
    await look("citation-preview");
    await app.citation("Move the queue", "Alpha").click();
    await look("citation-jump", "[data-cited]");
  },

  async "dead ends"({ app, page, expectedErrors, look }) {
    await page.goto("/chat/gone");
    await expect(page.getByRole("heading", { name: "This chat is not here" })).toBeVisible();
    await look("missing-chat");
    expectedErrors.push(/TypeError/);
    await page.route("**/api/v1/chats/*", (route) => route.fulfill({ json: { runs: [{}] } }));
    await page.reload();
    await expect(app.button("Reload")).toBeVisible();
    await look("crash");
    await page.route("**/api/**", (route) => route.abort());
    await page.goto("/");
    await expect(app.button("Try again")).toBeVisible();
    await look("offline");
  },
};

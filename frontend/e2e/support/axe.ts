import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

export async function expectNoViolation(page: Page, state: string) {
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    // The app has no frames, and legacy mode spares axe a new page for each check.
    const axe = new AxeBuilder({ page }).setLegacyMode();
    // Otherwise axe describes every element that passes.
    axe.options({ resultTypes: ["violations"] });
    // The themes differ only in colour, so the other rules need not run twice.
    if (colorScheme === "dark") axe.withRules(["color-contrast", "link-in-text-block"]);
    const { violations } = await axe.analyze();
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect.soft(found, `${state}, ${colorScheme}`).toEqual([]);
  }
}

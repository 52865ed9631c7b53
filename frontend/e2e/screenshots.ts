// Not a test: it writes every state of the app to screenshots/, for a person to look at.
import { test } from "./support/fixtures";
import { TOURS } from "./support/states";

const SIZES = [
  { width: 1600, height: 1000, layout: "wide" },
  { width: 1024, height: 768, layout: "narrow" },
  { width: 375, height: 760, layout: "narrow" },
];

for (const [title, tour] of Object.entries(TOURS)) {
  test(title, async ({ app, page, backend, wire, sites, expectedErrors }) => {
    async function look(name: string, focus?: string, only?: "wide" | "narrow") {
      const before = page.viewportSize();
      for (const { layout, ...size } of SIZES) {
        if (only && only !== layout) continue;
        await page.setViewportSize(size);
        // Lets the layout, and the scrolling that follows it, come to rest.
        await page.waitForTimeout(400);
        await page.evaluate((to) => to && document.querySelector(to)?.scrollIntoView(), focus);
        for (const colorScheme of ["dark", "light"] as const) {
          await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
          await page.screenshot({ path: `screenshots/${name}-${size.width}-${colorScheme}.png` });
        }
      }
      if (before) await page.setViewportSize(before);
    }
    await tour({ app, page, backend, wire, sites, expectedErrors, look });
  });
}

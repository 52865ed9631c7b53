import type { Chat, Run, Stage } from "../src/api/types";
import { expect, test } from "./support/fixtures";

const NAMES: Record<string, string> = { "round-0": "Proposal", "round-1": "Objections" };

/** A real debate as another protocol might send it: other stages, and a gate with no `pause`. */
function asProposal(run: Run): Run {
  const stages = run.stages.map((stage): Stage => {
    const name = NAMES[stage.key];
    return name ? { ...stage, key: name, name, title: `The ${name}`, label: name } : stage;
  });
  const gate = run.gate && { ...run.gate, title: `Review step ${run.gate.after_round + 1}` };
  return { ...run, protocol: "propose", rounds: 0, pause: false, stages, gate };
}

test("a run of an unknown protocol is shown by its own stages and gates", async ({ app, page }) => {
  await app.openSignedIn({ mode: "auditable", pause: "on" });
  await app.ask();
  await expect(app.pause).toBeVisible();
  const { runs } = await app.saved();
  const status = async () => (await app.saved()).runs.map((run) => run.gate?.key ?? run.status);

  // With no stream, the page shows what each reload fetches.
  await page.route("**/events", (route) => route.abort());
  await page.route(`**/api/v1/chats/${runs[0]?.chat_id}?*`, async (route) => {
    const chat: Chat = await (await route.fetch()).json();
    await route.fulfill({ json: { ...chat, runs: chat.runs.map(asProposal) } });
  });
  await page.reload();
  const stages = page.getByRole("list", { name: "Stages" }).getByRole("listitem");
  await expect(stages).toHaveText([
    "Proposal: done",
    "Objections: waits for you",
    "Brief: to come",
  ]);
  await expect(app.button("The Proposal 3 replied")).toBeVisible();
  await expect(app.button("Go to the brief")).toBeVisible();
  await page.getByRole("region", { name: "Review step 1" }).getByRole("textbox").fill("Cost?");
  await app.button("Continue").click();

  await expect.poll(status).toEqual(["after-round-1"]);
  await page.reload();
  await expect(page.getByRole("region", { name: "Review step 2" })).toBeVisible();
  await expect(page.locator('[data-round="0"] + .steering-note')).toContainText("Cost?");
  await app.button("Write the brief").click();

  await expect.poll(status).toEqual(["completed"]);
  await page.reload();
  await app.brief.getByRole("button", { name: ", The Proposal" }).first().hover();
  await expect(page.getByRole("tooltip")).toContainText("The Proposal");
  await app.button(/^Debate map/).click();
  await expect(app.map.locator(".map-round")).toHaveText(["Proposal", "Objections"]);
  await expect(app.node("Beta Pro", "The Objections")).toBeVisible();
  await app.map.getByRole("radio", { name: "Text" }).check();
  await expect(app.map.getByRole("heading", { level: 4 })).toHaveText([
    "The Proposal",
    "The Objections",
  ]);
  await expect(page.locator(".run")).not.toContainText(/Independent answers|Critique/);
  await page.unrouteAll({ behavior: "wait" });
});

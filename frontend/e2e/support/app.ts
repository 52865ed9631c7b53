import { expect, type FileChooser, type Page } from "@playwright/test";
import type { Chat, Mode } from "../../src/api/types";

export const QUESTION = "Should we move our job queue from Redis to PostgreSQL?";

/** An image of one pixel. */
export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

/** The file that the scripted council cites on the cue `sourced`. */
export const REPORT = {
  "load-report.csv": "Day,Jobs,Peak a second\nMonday,410000,38\nTuesday,518400,85\n",
};

export function bearer(token: string | null) {
  return { Authorization: `Bearer ${token}` };
}

/** The app in one tab, in the words that a user would find things by. */
export class App {
  readonly page: Page;
  /** Empty for the server that the tests share, which is the browser's base URL. */
  readonly origin: string;
  readonly #token: string;

  constructor(page: Page, token: string, origin = "") {
    this.page = page;
    this.origin = origin;
    this.#token = token;
  }

  get field() {
    return this.page.getByRole("textbox", { name: "Your question" });
  }

  get brief() {
    return this.page.getByRole("article", { name: "Brief" });
  }

  get conclusion() {
    return this.page.getByRole("article", { name: "Conclusion" });
  }

  get map() {
    return this.page.getByRole("figure", { name: "Debate map" });
  }

  get dialog() {
    return this.page.getByRole("dialog").last();
  }

  get chats() {
    return this.page.getByRole("navigation", { name: "Your chats" });
  }

  get guestChats() {
    return this.page.getByRole("navigation", { name: "Guest chats in this browser" });
  }

  get ring() {
    return this.button(/^Context window/);
  }

  get boundary() {
    return this.page.getByRole("region", { name: "Compaction" });
  }

  /** The controls of a run that waits. */
  get pause() {
    return this.page.getByRole("region", { name: /^Paused after/ });
  }

  /** The form of a run that waits for answers. */
  get questions() {
    return this.page.getByRole("region", { name: /questions? for you/i });
  }

  /** The plan or the patch that waits for the person. */
  gate(kind: "plan" | "patch") {
    return this.page.getByRole("region", { name: `The ${kind} waits` });
  }

  task(title: string) {
    return this.page
      .locator(".task")
      .filter({ has: this.page.getByRole("heading", { name: title }) });
  }

  get decision() {
    return this.page.getByRole("article", { name: "Your decision" });
  }

  /** What the composer offers, and what is kept of it. */
  get priorArt() {
    return this.page.getByRole("region", { name: "Earlier decisions" });
  }

  /** The chips in the composer. */
  get files() {
    return this.page.getByRole("list", { name: "Attached files" }).getByRole("listitem");
  }

  /** The chip in the composer. */
  get project() {
    return this.page.getByRole("region", { name: "Project", exact: true });
  }

  /** What the first page offers while the server has no models. */
  get offer() {
    return this.page.getByRole("region", { name: "The council needs models" });
  }

  /** Its row on the providers' page. */
  provider(name: string) {
    return this.page
      .getByRole("list", { name: "Providers" })
      .getByRole("listitem")
      .filter({ has: this.page.getByRole("heading", { name, exact: true }) });
  }

  get cited() {
    return this.page.locator("[data-cited]");
  }

  /** In the run's list of sources. */
  source(title: string) {
    return this.page.getByRole("article", { name: new RegExp(`^Source S\\d+: ${title}`) });
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  turn(model: string, round = 0) {
    return this.page.locator(`[data-round="${round}"]`).getByRole("article", { name: model });
  }

  claim(words: string) {
    return this.brief.getByRole("listitem").filter({ hasText: words });
  }

  citation(claim: string, model: string) {
    return this.claim(claim).getByRole("button", { name: model }).first();
  }

  /** The part of a turn on the map that selects it. */
  node(model: string, round = "Independent answers") {
    return this.map.getByRole("button", { name: new RegExp(`^${model}, ${round}`) });
  }

  async showOnMap(claim: string) {
    await this.claim(claim).getByRole("button", { name: "Show on the map" }).click();
    await expect(this.map).toBeFocused();
  }

  /** Opens the first page with these stored choices. */
  async open(stored: Record<string, string> = {}) {
    await this.page.goto(`${this.origin}/healthz`);
    await this.page.evaluate((entries) => {
      for (const [key, value] of entries) localStorage.setItem(`roundtable:${key}`, value);
    }, Object.entries(stored));
    await this.page.goto(`${this.origin}/`);
  }

  openSignedIn(stored: Record<string, string> = {}) {
    return this.open({ token: this.#token, ...stored });
  }

  async attach(files: Record<string, string | Buffer>) {
    const picker = this.page.waitForEvent("filechooser");
    await this.button("Attach files").click();
    await (await picker).setFiles(
      Object.entries(files).map(([name, content]) => ({
        name,
        mimeType: "application/octet-stream",
        buffer: Buffer.from(content),
      })),
    );
  }

  async giveProject(
    way: "Choose a ZIP" | "Choose a folder",
    chosen: Parameters<FileChooser["setFiles"]>[0],
  ) {
    await this.button(/^(Add a|Replace the) project/).click();
    const picker = this.page.waitForEvent("filechooser");
    await this.button(way).click();
    await (await picker).setFiles(chosen);
  }

  /** Gives the chat the server's first folder. */
  async giveServerFolder() {
    await this.button(/^(Add a|Replace the) project/).click();
    await this.button("Use this folder").click();
    await expect(this.dialog).toBeHidden();
  }

  /** Leaves the panel open. */
  async chooseChange() {
    await this.button(/^Debate/).click();
    await this.page.getByRole("radio", { name: /^Change/ }).check();
  }

  async bringPatch(patch: string | Buffer) {
    const picker = this.page.waitForEvent("filechooser");
    await this.button("Bring in a patch").click();
    await (await picker).setFiles({
      name: "fix.patch",
      mimeType: "text/plain",
      buffer: Buffer.from(patch),
    });
  }

  /** From the first page to the run's start. */
  async startChange(goal: string, patch?: string) {
    await this.giveServerFolder();
    await this.chooseChange();
    if (patch) {
      await this.bringPatch(patch);
      await expect(this.button("Remove the patch")).toBeVisible();
    }
    await this.page.keyboard.press("Escape");
    await this.ask(goal);
  }

  async writeNote(note: string) {
    await this.button(/^(Add|Edit) context/).click();
    await this.page.getByRole("textbox", { name: "Context note" }).fill(note);
    await this.page.keyboard.press("Escape");
  }

  async pasteToken(token: string) {
    await this.page.getByRole("banner").getByRole("button", { name: "Sign in" }).click();
    await this.page.getByLabel("Token or sign-in link").fill(token);
    await this.page.keyboard.press("Enter");
    await expect(this.button("Account")).toBeVisible();
  }

  /** Fills in the form that adds a provider, and saves it. */
  async pasteKey(kind: string, key: string) {
    await this.page.getByRole("combobox", { name: "Provider" }).selectOption(kind);
    await this.page.getByLabel("Key", { exact: true }).fill(key);
    await this.button("Test and save").click();
  }

  async type(question = QUESTION) {
    await this.field.fill(question);
    await expect(this.button("Send")).toBeEnabled();
  }

  async ask(question = QUESTION) {
    await this.type(question);
    await this.field.press("Enter");
    await expect(this.page.getByRole("heading", { level: 2, name: question })).toBeVisible();
  }

  async finished() {
    await expect(this.button("Send")).toBeVisible();
  }

  async debate() {
    await this.open();
    await this.ask();
    await this.finished();
  }

  async audit() {
    await this.askWith({ mode: "auditable" });
  }

  /** Asks, signed in, with these stored choices, and waits for the end. */
  async askWith(stored: Record<string, string>) {
    await this.openSignedIn(stored);
    await this.ask();
    await this.finished();
  }

  /** Asks with the report attached and search on. The cue `sourced` must be in force. */
  async askWithSources(mode: Mode = "auditable") {
    await this.openSignedIn({ mode, "private:search": "on" });
    await this.attach(REPORT);
    await expect(this.button(/^Preview load-report/)).toBeVisible();
    await this.ask();
    await this.finished();
  }

  async openCouncil(tab: "Roles and templates" | "Presets") {
    await this.button(/^Change the council/).click();
    await this.page.getByRole("tab", { name: tab }).click();
  }

  /** Fills in the form under the result, and does not yet record it. */
  async draftDecision(outcome: "Accept" | "Modify" | "Reject", words: string) {
    await this.button(/^Record (your|a new) decision/).click();
    await this.page.getByRole("radio", { name: outcome }).check();
    await this.page.getByRole("textbox", { name: "in your own words" }).fill(words);
  }

  async chooseForChat(title: string, item: "Rename" | "Export" | "Delete") {
    await this.button(`Options for ${title}`).click();
    await this.button(item).click();
  }

  /** From the open sign-in dialog, through the provider's own page. */
  async answerProvider(choice: "Allow" | "Deny", email = "person@example.com") {
    await this.button("Continue with Example ID").click();
    await this.page.getByLabel("Email").fill(email);
    await this.button(choice).click();
  }

  /** Shares the open chat, and leaves the dialog open. Returns the link. */
  async share(): Promise<string> {
    await this.button("Share").click();
    await this.button("Create link").click();
    return this.page.getByRole("textbox", { name: "share link" }).inputValue();
  }

  storedToken(): Promise<string | null> {
    return this.page.evaluate(() => localStorage.getItem("roundtable:token"));
  }

  /** Sends an Enter that only confirms an IME's candidate, in both forms that browsers use. */
  async confirmCandidate() {
    for (const how of [{ isComposing: true }, { keyCode: 229 }]) {
      await this.page.locator(":focus").dispatchEvent("keydown", { key: "Enter", ...how });
    }
  }

  /** The open chat, as the server has it. */
  async saved(): Promise<Chat> {
    const path = new URL(this.page.url()).pathname.replace("/chat/", "/api/v1/chats/");
    const headers = bearer(this.#token);
    return (await this.page.request.get(path, { headers, failOnStatusCode: true })).json();
  }
}

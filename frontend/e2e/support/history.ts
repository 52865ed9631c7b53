import { expect, type Page } from "@playwright/test";
import type { Mode, Run } from "../../src/api/types";
import { bearer } from "./app";

/** One user's chats, made through the API, which is quicker than through the page. */
export class History {
  readonly #page: Page;
  readonly #token: string;
  readonly #origin: string;

  constructor(page: Page, token: string, origin = "") {
    this.#page = page;
    this.#token = token;
    this.#origin = origin;
  }

  /** A chat with no run. Returns its ID. */
  async add(title: string, tags: string[] = [], mode: Mode = "regular"): Promise<string> {
    const { id } = await this.#call("POST", "/chats", { mode });
    await this.#call("PATCH", `/chats/${id}`, { title, tags });
    return id;
  }

  /** Returns the run once it has ended or paused. */
  async ask(chatId: string, question: string, options: object = {}): Promise<Run> {
    let run: Run = await this.#call("POST", `/chats/${chatId}/runs`, { question, ...options });
    await expect(async () => {
      run = await this.#call("GET", `/runs/${run.id}`);
      expect(["queued", "running"]).not.toContain(run.status);
    }).toPass({ intervals: [50] });
    return run;
  }

  /** Asks "Question FROM." to "Question TO.", one after another. */
  async askMany(chatId: string, from: number, to: number, options: object = {}): Promise<void> {
    for (let number = from; number <= to; number++) {
      await this.ask(chatId, `Question ${number}.`, options);
    }
  }

  async accept({ id, result_sha256 }: Run): Promise<void> {
    const decision = { outcome: "accept", text: "Agreed.", result_sha256 };
    await this.#call("POST", `/runs/${id}/decisions`, decision);
  }

  async #call(method: string, path: string, data?: object) {
    const options = { method, data, headers: bearer(this.#token), failOnStatusCode: true };
    return (await this.#page.request.fetch(`${this.#origin}/api/v1${path}`, options)).json();
  }
}

import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const VENV = process.env.VIRTUAL_ENV ?? join(ROOT, ".venv");
const BIN = join(VENV, process.platform === "win32" ? "Scripts" : "bin");
export const PYTHON = join(BIN, "python");
export const ROUNDTABLE = join(BIN, "roundtable");

/** An undefined value removes a setting that the tests otherwise make. */
export type Settings = Record<string, string | undefined>;
export type Backend = Awaited<ReturnType<typeof startBackend>>;

/** The real server, on a free port, with the scripted council as its only provider. */
export async function startBackend(settings: Settings, port = 0, flags: string[] = []) {
  const stage = spawn(PYTHON, ["-m", "tests.scripted.stage"], {
    cwd: ROOT,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const fromStage = createInterface(stage.stdout)[Symbol.asyncIterator]();
  const gatewayUrl: string | undefined = (await fromStage.next()).value;
  if (!gatewayUrl) throw new Error("The scripted council did not start.");

  // An empty folder and a bare environment keep a developer's keys and database out of reach.
  const folder = await mkdtemp(join(tmpdir(), "roundtable-e2e-"));
  const options = {
    cwd: folder,
    env: {
      PATH: process.env.PATH,
      SYSTEMROOT: process.env.SYSTEMROOT,
      COLUMNS: "500",
      ROUNDTABLE_DATA_DIR: folder,
      ROUNDTABLE_GATEWAY_URL: gatewayUrl,
      ROUNDTABLE_ORGANIZER: "west/organizer",
      TAVILY_BASE_URL: gatewayUrl,
      TAVILY_API_KEY: "scripted",
      ...settings,
    },
  };
  let server: ChildProcess;
  async function serve(at: number): Promise<URL> {
    server = spawn(ROUNDTABLE, ["serve", "--port", `${at}`, ...flags], options);
    return new URL(await printedBy(server, /(http:\S+#code=\S+)\s/));
  }
  const link = await serve(port);
  const ownPort = port || Number(link.port);

  return {
    url: `http://127.0.0.1:${ownPort}`,
    /** The scripted council's base URL. */
    gatewayUrl,
    /** From its path on. */
    signInLink: link.pathname + link.hash,

    /** Replaces the cues of `tests/scripted/stage.py`. Returns the kinds of call made so far. */
    async cue(...cues: string[]): Promise<string[]> {
      stage.stdin.write(`${JSON.stringify(cues)}\n`);
      return JSON.parse((await fromStage.next()).value);
    },

    async issueToken(email: string): Promise<string> {
      const { stdout } = await promisify(execFile)(ROUNDTABLE, ["token", email], options);
      return stdout.trim();
    },

    /** Ends the server with no warning, as a crash does, and starts it at the same address. */
    async restart() {
      await end(server, "SIGKILL");
      await serve(ownPort);
    },

    async close() {
      await Promise.all([end(server), end(stage)]);
      await rm(folder, { recursive: true });
    },
  };
}

function printedBy(child: ChildProcess, pattern: RegExp): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream?.on("data", (chunk) => {
        output += chunk;
        const found = pattern.exec(output)?.[1];
        if (found) resolve(found);
      });
    }
    child.on("error", reject).on("exit", () => reject(new Error(`The server ended:\n${output}`)));
  });
}

async function end(child: ChildProcess, signal?: NodeJS.Signals): Promise<void> {
  if (child.kill(signal)) await once(child, "exit");
}

// The project that the scripted council reviews on the cue `project`.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { strToU8, zipSync } from "fflate";

export const REVIEW = "Is this safe to merge?";

const EXPIRY_TEST = `    if session.expires_at < time.time():
        return None
`;

const sessions = (expiryTest: string) => `"""Sessions of the shop's customers.

A session is made at the login, and lasts for a day.
Its token is all that a request has to show.
"""

import logging
import secrets
import time
from dataclasses import dataclass

log = logging.getLogger(__name__)

LIFETIME_SECONDS = 24 * 60 * 60


@dataclass
class Session:
    customer: str
    expires_at: float


SESSIONS: dict[str, Session] = {}


def find_session(token: str) -> Session | None:
    session = SESSIONS.get(token)

    if session is None:
        return None
${expiryTest}    return session


def begin_session(customer: str) -> str:
    token = secrets.token_urlsafe(32)
    SESSIONS[token] = Session(customer, time.time() + LIFETIME_SECONDS)
    log.info("Began the session %s for %s, which lasts %d seconds", token, customer, LIFETIME_SECONDS)
    return token


def end_session(token: str) -> None:
    SESSIONS.pop(token, None)
`;

const FILES: Record<string, string> = {
  ".gitignore": "node_modules/\n*.log\n",
  ".env": "DATABASE_PASSWORD=stays-at-home\n",
  "README.md": "# The shop\n",
  "debug.log": "stays-at-home\n",
  "logo.png": "\0\0\0",
  "node_modules/left-pad/index.js": "// stays-at-home\n",
  "src/auth/sessions.py": sessions(""),
  "src/orders.py": `from auth.sessions import find_session


def show_order(database, token, order_id):
    if find_session(token):
        return database.execute(f"SELECT * FROM orders WHERE id = {order_id}")
`,
  // In two parts, so that no scanner takes it for a real key.
  "src/payments.py": `GITHUB_TOKEN = "${"ghp_"}${"a1B2c3D4e5F6".repeat(3)}"\n`,
  "src/postcodes.py": Array.from({ length: 700 }, (_, at) => `P${at} = ${at}\n`).join(""),
};

export function projectZip() {
  const entries = Object.entries(FILES).map(([path, text]) => [`shop/${path}`, strToU8(text)]);
  const buffer = Buffer.from(zipSync(Object.fromEntries(entries)));
  return { name: "shop.zip", mimeType: "application/zip", buffer };
}

/** A repository, whose working copy has lost the test of a session's expiry since `main`. */
export function writeProject(parent: string): string {
  const folder = join(parent, "shop");
  function write(files: Record<string, string>) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
  }
  // A bare environment keeps a developer's own settings of git out of it.
  const git = (...words: string[]) =>
    execFileSync("git", words, { cwd: folder, env: { PATH: process.env.PATH } });
  write({ ...FILES, "src/auth/sessions.py": sessions(EXPIRY_TEST) });
  git("init", "--initial-branch=main");
  git("add", ".");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--message=Begin");
  write(FILES);
  return folder;
}

const AGENTS = {
  reviewer: `const critique = fs.readFileSync(0, "utf8").includes("<turn id=");
    console.log(critique ? "[REFRAIN]" : "The order's ID is put into the query unescaped [src/orders.py:6].")`,
  broken: `console.error("<b>Out of order</b>"); process.exit(3)`,
};

/**
 * Two plain commands that sit as coding agents. They only print, so these tests need no sandbox.
 * Returns the path of the settings that name them.
 */
export function writeAgents(folder: string): string {
  const tables = Object.entries(AGENTS).map(
    ([name, script]) =>
      `[[agents]]\nname = "${name}"\nkind = "command"\nsandbox = false\ncommand = ${JSON.stringify([process.execPath, "-e", script])}\n`,
  );
  const path = join(folder, "roundtable.toml");
  writeFileSync(path, tables.join("\n"));
  return path;
}

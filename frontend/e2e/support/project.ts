// The project that the scripted council reviews on the cue `project`, and edits on the cue `change`.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { Repository } from "./repository";

export const REVIEW = "Is this safe to merge?";
export const GOAL = "Close the SQL injection, and stop logging tokens";
export const POLICY = ".roundtable/policy.toml";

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
  const repository = new Repository(parent);
  repository.commit({ ...FILES, "src/auth/sessions.py": sessions(EXPIRY_TEST) });
  repository.write(FILES);
  return repository.folder;
}

/** A repository with a policy, whose one check fails on the council's first try at the query. */
export function writeGuardedProject(parent: string): Repository {
  const repository = new Repository(parent);
  repository.commit({
    ...FILES,
    [POLICY]: 'checks = ["sh lint.sh"]\n',
    "lint.sh": `if grep -rn '{int(' src; then echo 'Use a parameter.'; exit 1; fi\necho 'No fault.'\n`,
  });
  return repository;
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

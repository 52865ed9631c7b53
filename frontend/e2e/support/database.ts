import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { PYTHON, ROOT } from "./backend";

/** An empty PostgreSQL database. Its URL is empty if PostgreSQL is not installed. */
export async function startPostgres() {
  const keeper = spawn(PYTHON, ["-m", "tests.scripted.stage_database"], {
    cwd: ROOT,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const ended = once(keeper, "exit");
  const url: string | undefined = (
    await createInterface(keeper.stdout)[Symbol.asyncIterator]().next()
  ).value;
  if (url === undefined) throw new Error("PostgreSQL did not start.");

  return {
    url,
    async close() {
      keeper.stdin.end();
      await ended;
    },
  };
}

// Writes the API's TypeScript types from an OpenAPI document, given as a file or on stdin.
// With --check it writes nothing, and fails when the committed types are out of date.
import { readFile, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";
import openapiTS, { astToString } from "openapi-typescript";

const TARGET = new URL("../src/api/schema.gen.ts", import.meta.url);
const COMMAND = "python -m roundtable.web.openapi | npm --prefix frontend run types";

const { values, positionals } = parseArgs({
  options: { check: { type: "boolean" } },
  allowPositionals: true,
});
const [file] = positionals;
// npm runs scripts in its own folder, and says in INIT_CWD where it was called from.
const path = file && resolve(process.env.INIT_CWD ?? ".", file);
const document = JSON.parse(path ? await readFile(path, "utf8") : await text(process.stdin));
// A request field with a default is optional. Replies list all their fields as required.
const ast = await openapiTS(document, { defaultNonNullable: false });
const types = `// Generated. Do not edit. To update:\n// ${COMMAND}\n\n${astToString(ast)}`;

if (!values.check) {
  await writeFile(TARGET, types);
} else if (types !== (await readFile(TARGET, "utf8"))) {
  console.error(`The API types are out of date. Run: ${COMMAND}`);
  process.exitCode = 1;
}

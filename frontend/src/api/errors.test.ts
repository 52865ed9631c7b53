import { expect, test } from "vitest";
import { isRefusal, readError } from "./errors";

test("a problem document gives its code and detail", async () => {
  const error = await readError(
    Response.json({ code: "CHAT_BUSY", detail: "Wait." }, { status: 409 }),
  );
  expect([error.code, error.message, isRefusal(error)]).toEqual(["CHAT_BUSY", "Wait.", true]);
});

test("a proxy's error page counts as no answer, and may be retried", async () => {
  const error = await readError(new Response("<h1>Bad Gateway</h1>", { status: 502 }));
  expect([error.code, isRefusal(error)]).toEqual(["UNREACHABLE", false]);
});

import { expect, test } from "vitest";
import { isLoopback } from "./reach";

test.each([
  ["http://127.0.0.1:8000/share/a", true],
  ["http://localhost/share/a", true],
  ["http://[::1]:8000/share/a", true],
  ["http://192.168.1.20:8000/share/a", false],
  ["https://localhost.example.com/share/a", false],
  ["https://127.0.0.1.example.com/share/a", false],
])("%s opens only on this computer: %s", (url, expected) => {
  expect(isLoopback(url)).toBe(expected);
});

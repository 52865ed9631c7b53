import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { render } from "./render";
import { finish } from "./unfinished";

test.each([
  "So **bold *and* more** and `code` for ~~old~~ [a link](https://a.example) at $5.  \nNext.\n",
  "## Head ##\n- one \\(x\\) \n- two\\\n  more\n1. three $y$ \n",
  "| a | b |\n|---|---|\n| **c** | d |\n",
])("wherever %j breaks off, it is drawn as its finished text is", (text) => {
  for (let length = 1; length <= text.length; length++) {
    const start = text.slice(0, length);
    expect(renderToStaticMarkup(render(start, { unfinished: true })), start).toBe(
      renderToStaticMarkup(render(finish(start))),
    );
  }
});

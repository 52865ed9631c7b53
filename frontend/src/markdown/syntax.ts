import type { Root } from "mdast";
import { fromMarkdown, type Extension as TreeExtension } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { mathFromMarkdown } from "mdast-util-math";
import { cjkFriendlyExtension } from "micromark-extension-cjk-friendly";
import { gfm } from "micromark-extension-gfm";
import { math } from "micromark-extension-llm-math";
import type { Construct, ConstructRecord, Extension, State, TokenType } from "micromark-util-types";
import { dollarLines } from "./dollar-lines";
import * as notation from "./notation";

declare module "micromark-util-types" {
  interface TokenTypeMap {
    breakTag: "breakTag";
  }
}

const [DOLLAR, STAR, LESS_THAN, BACKSLASH] = [36, 42, 60, 92];

/** The text being parsed. A construct is fed one character at a time, and needs to see around it. */
let source = "";

/** A table's cell has no other way to break a line. Anywhere else, `<br>` is text. */
const BREAK_IN_CELL: TreeExtension = {
  exit: {
    breakTag(token) {
      const inCell = this.stack.some(({ type }) => type === "tableCell");
      const value = this.sliceSerialize(token);
      this.enter(inCell ? { type: "break" } : { type: "text", value }, token);
      this.exit(token);
    },
  },
};

const SYNTAX = {
  // A single tilde is a range: "20~25 and 30~35".
  extensions: [gfm({ singleTilde: false }), cjkFriendlyExtension(), modelsNotation()],
  mdastExtensions: [gfmFromMarkdown(), mathFromMarkdown(), BREAK_IN_CELL],
};

/** Reads Markdown as models write it. Give it only text that `limits.ts` has let through. */
export function parse(text: string): Root {
  // The parser skips a byte order mark without counting it, which would shift every position.
  source = text.replace(/^\uFEFF/, " ");
  return fromMarkdown(source, SYNTAX);
}

function modelsNotation(): Extension {
  const { flow, text } = math();
  return {
    flow: {
      [DOLLAR]: [
        dollarLines((at) => notation.closerOfDollarLines(source, at)),
        ...only(flow?.[DOLLAR], notation.opensDollarBlock),
      ],
      [BACKSLASH]: only(flow?.[BACKSLASH], notation.opensBracketBlock),
    },
    text: {
      [DOLLAR]: only(text?.[DOLLAR], notation.opensDollarFormula),
      [BACKSLASH]: only(text?.[BACKSLASH], notation.opensBackslashFormula),
      [STAR]: token("data", notation.productLength),
      [LESS_THAN]: token("breakTag", notation.breakTagLength),
    },
    // Tags are ordinary text, as they are to the server when it cuts passages.
    disable: { null: ["htmlFlow", "htmlText"] },
  };
}

function only(
  constructs: ConstructRecord[string],
  opens: (source: string, at: number) => boolean,
): Construct[] {
  return [constructs ?? []].flat().map((construct) => ({
    ...construct,
    tokenize(effects, ok, nok) {
      const start = construct.tokenize.call(this, effects, ok, nok);
      return (code) => (opens(source, this.now().offset) ? start : nok)(code);
    },
  }));
}

function token(type: TokenType, lengthAt: (source: string, at: number) => number): Construct {
  return {
    tokenize(effects, ok, nok) {
      let left = 0;
      const inside: State = (code) => {
        effects.consume(code);
        if (--left > 0) return inside;
        effects.exit(type);
        return ok;
      };
      return (code) => {
        left = lengthAt(source, this.now().offset);
        if (left === 0) return nok(code);
        effects.enter(type);
        return inside(code);
      };
    },
  };
}

import type { Extension as TreeExtension } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { mathFromMarkdown } from "mdast-util-math";
import { gfm } from "micromark-extension-gfm";
import { math } from "micromark-extension-llm-math";
import type { Construct, ConstructRecord, Extension, State, TokenType } from "micromark-util-types";
import remarkCjkFriendly from "remark-cjk-friendly/parseOnly";
import remarkParse from "remark-parse";
import { type PluggableList, type Processor, unified } from "unified";
import { dollarLines } from "./dollar-lines";
import * as notation from "./notation";

declare module "micromark-util-types" {
  interface TokenTypeMap {
    breakTag: "breakTag";
  }
}

const [DOLLAR, STAR, LESS_THAN, BACKSLASH] = [36, 42, 60, 92];

/** Markdown as models write it. */
export const SYNTAX: PluggableList = [readGfm, remarkCjkFriendly, modelsNotation];

/** Give it only text that `limits.ts` has let through. */
export const parser = unified().use(remarkParse).use(SYNTAX);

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

/** The reading half of remark-gfm, which would also bring a Markdown writer into the first load. */
function readGfm(this: Processor) {
  // A single tilde is a range: "20~25 and 30~35".
  extend(this, gfm({ singleTilde: false }), gfmFromMarkdown());
}

function extend(processor: Processor, syntax: Extension, tree: TreeExtension[]) {
  const data = processor.data();
  data.micromarkExtensions = [...(data.micromarkExtensions ?? []), syntax];
  data.fromMarkdownExtensions = [...(data.fromMarkdownExtensions ?? []), ...tree];
}

function modelsNotation(this: Processor) {
  // A construct is fed one character at a time, and the rules need to see both sides of a sign.
  let source = "";
  const parse = this.parser;
  if (!parse) throw new Error("remark-parse must come before this plugin.");
  this.parser = (text, file) => {
    // The parser skips a byte order mark without counting it, which would shift every position.
    source = text.replace(/^\uFEFF/, " ");
    return parse(source, file);
  };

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

  const { flow, text } = math();
  const syntax: Extension = {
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
  extend(this, syntax, [mathFromMarkdown(), BREAK_IN_CELL]);
}

import type { Code, Construct, State } from "micromark-util-types";

/** The parser's codes for the ends of lines are below this. */
const TAB = -2;

const endsLine = (code: Code) => code === null || code < TAB;

/**
 * A `$$` formula of several lines, whose signs may share a line with it. The library's block takes
 * them only on lines of their own. `closerAt` gives the offset of the closing signs.
 */
export function dollarLines(closerAt: (at: number) => number | undefined): Construct {
  return {
    concrete: true,
    tokenize(effects, ok, nok) {
      const opener = this.now().offset;
      const closer = closerAt(opener);
      if (closer === undefined) return nok;
      if (this.interrupt) return ok;

      const opening: State = (code) => {
        effects.consume(code);
        if (this.now().offset < opener + 2) return opening;
        effects.exit("mathFlowFence");
        return between;
      };
      const between: State = (code) => {
        if (code === null || this.now().offset >= closer) {
          effects.enter("mathFlowFence");
          return closing(code);
        }
        if (!endsLine(code)) {
          effects.enter("mathFlowValue");
          return value(code);
        }
        effects.enter("lineEnding");
        effects.consume(code);
        effects.exit("lineEnding");
        return between;
      };
      const value: State = (code) => {
        if (endsLine(code) || this.now().offset >= closer) {
          effects.exit("mathFlowValue");
          return between(code);
        }
        effects.consume(code);
        return value;
      };
      const closing: State = (code) => {
        if (!endsLine(code)) {
          effects.consume(code);
          return closing;
        }
        effects.exit("mathFlowFence");
        effects.exit("mathFlow");
        return ok(code);
      };
      return (code) => {
        effects.enter("mathFlow");
        effects.enter("mathFlowFence");
        return opening(code);
      };
    },
  };
}

// The server counts code points. JavaScript counts UTF-16 units, of which an emoji has two.

export interface Span {
  start: number;
  end: number;
}

export function countCodePoints(text: string): number {
  return text.length - (text.match(/[\u{10000}-\u{10FFFF}]/gu)?.length ?? 0);
}

export function toUtf16(text: string, span: Span): Span {
  const start = advance(text, 0, span.start);
  return { start, end: advance(text, start, span.end - span.start) };
}

function advance(text: string, from: number, codePoints: number): number {
  let index = from;
  for (let step = 0; step < codePoints && index < text.length; step++) {
    index += (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
  }
  return index;
}

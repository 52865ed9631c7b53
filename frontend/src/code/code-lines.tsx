import { useMemo } from "react";
import { Listing } from "./listing";
import type { Line } from "./ranges";
import { colour } from "./tokens";

interface Props {
  path: string;
  lines: Line[];
  removed?: boolean;
}

/** Lines that the page has already, without the rest of their file. */
export default function CodeLines({ path, lines, removed }: Props) {
  const coloured = useMemo(() => colour(path, lines), [path, lines]);
  return <Listing lines={coloured} removed={removed} />;
}

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, dataOf } from "../api/client";
import { keys, queryClient } from "../api/queries";
import type { Range } from "./ranges";
import { colour } from "./tokens";

/**
 * The most that the server gives at once. Whole pages are fetched, and not only the lines on show,
 * because highlighting that began inside a string or a comment would go wrong.
 */
const PAGE_LINES = 500;

export interface SnapshotFile {
  chatId: string;
  sha256: string;
  path: string;
}

/** The lines of these ranges, which are in order and may reach past the file's end. */
export function useFileLines(file: SnapshotFile, ranges: Range[]) {
  return useQuery({
    queryKey: [...keys.snapshot(file.chatId, file.sha256), file.path, "ranges", ranges],
    queryFn: () => fetchRanges(file, ranges),
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
  });
}

async function fetchRanges(file: SnapshotFile, ranges: Range[]) {
  const lines = [];
  let total = Number.POSITIVE_INFINITY;
  for (const { start, end } of ranges) {
    const firstPage = start - ((start - 1) % PAGE_LINES);
    for (let from = firstPage; from <= Math.min(end, total); from += PAGE_LINES) {
      const page = await fetchPage(file, from);
      total = page.total;
      lines.push(...page.lines.filter(({ number }) => start <= number && number <= end));
    }
  }
  return { lines, total };
}

function fetchPage({ chatId, sha256, path }: SnapshotFile, start: number) {
  return queryClient.fetchQuery({
    queryKey: [...keys.snapshot(chatId, sha256), path, start],
    async queryFn() {
      const query = { path, start, end: start + PAGE_LINES - 1 };
      const excerpt = await dataOf(
        api.GET("/api/v1/chats/{chat_id}/snapshots/{sha256}/lines", {
          params: { path: { chat_id: chatId, sha256 }, query },
        }),
      );
      const lines = excerpt.lines.map((text, index) => ({ number: excerpt.start + index, text }));
      return { lines: colour(path, lines), total: excerpt.total_lines };
    },
    staleTime: Number.POSITIVE_INFINITY,
    retry: false,
  });
}

import type { Misreport } from "../api/types";
import { Conflict, SeatWords } from "./conflict";

export default function MisreportList({ misreports }: { misreports: Misreport[] }) {
  return (
    <ul>
      {misreports.map(({ passage_id, conflicts_with, reason }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes
        <li key={index}>
          <Conflict passageIds={conflicts_with}>
            {passage_id && <SeatWords passageId={passage_id} />}
          </Conflict>
          {reason && (
            <p className="hint">
              The checker: <bdi>{reason}</bdi>
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}

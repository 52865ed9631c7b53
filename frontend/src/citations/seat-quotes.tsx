import type { Quote } from "../api/types";
import { Markdown } from "../markdown/markdown";
import { SeatName } from "../seats/seat-badge";
import { useRecord } from "./record";
import type { Departure } from "./spotlight";
import { TurnLink } from "./turn-link";
import "./seat-quotes.css";

/** Seats' words as the server cut them from their turns. Each leads to where it was said. */
export default function SeatQuotes({ quotes, from }: { quotes: Quote[]; from: Departure["from"] }) {
  const { seats } = useRecord();
  return (
    <ul className="seat-quotes">
      {quotes.map(({ seat: label, turn_id, passage_id, text }) => {
        const seat = seats.find((each) => each.label === label);
        const id = passage_id ?? turn_id;
        return (
          <li key={`${id} ${text}`} data-hue={seat?.hue}>
            <p className="seat-quote-source">
              {seat && <SeatName seat={seat} />} <TurnLink id={id} from={from} />
            </p>
            <Markdown text={text} />
          </li>
        );
      })}
    </ul>
  );
}

import "./seat-badge.css";

export interface SeatLook {
  label: string;
  name: string;
  hue: number;
}

export function SeatBadge({ seat }: { seat: SeatLook }) {
  return (
    <span className="seat-badge" data-hue={seat.hue}>
      <span className="sr-only">Seat </span>
      {seat.label}
    </span>
  );
}

export function SeatName({ seat }: { seat: SeatLook }) {
  return (
    <span className="seat-name">
      <SeatBadge seat={seat} />{" "}
      <span className="truncate" title={seat.name}>
        {seat.name}
      </span>
    </span>
  );
}

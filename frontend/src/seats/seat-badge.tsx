import type { Role } from "../api/types";
import "./seat-badge.css";

export interface SeatLook {
  label: string;
  name: string;
  hue: number;
  role: Role | null;
  agent?: boolean;
}

export function describeSeat({ name, role }: { name: string; role?: Role | null }): string {
  return role ? `${name} as ${role.name}` : name;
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
      <span className="seat-words">
        <span className="truncate" title={seat.name}>
          {seat.name}
        </span>{" "}
        {seat.role && (
          <span className="truncate seat-role" title={seat.role.card}>
            {seat.role.name}
          </span>
        )}
      </span>
    </span>
  );
}

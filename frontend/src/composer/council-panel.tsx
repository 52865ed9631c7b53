import { X } from "lucide-react";
import { useState } from "react";
import type { ModelList } from "../api/types";
import { withHues } from "../seats/hues";
import { Tabs } from "../ui/tabs";
import { chooseSeating } from "./choices";
import { MAX_SEATS, MIN_SEATS } from "./limits";
import { ModelSearch } from "./model-search";
import { Presets } from "./presets";
import { useProcedure } from "./procedure";
import { type Protocol, protocolOf } from "./protocols";
import { Roles } from "./roles";
import type { Seat, Seating } from "./seating";
import "./council-panel.css";

const TABS = [
  { value: "models", content: "Models" },
  { value: "roles", content: "Roles and templates" },
  { value: "presets", content: "Presets" },
];

export interface CouncilProps {
  list: ModelList;
  seating: Seating;
}

export default function CouncilPanel(props: CouncilProps) {
  const [chosen, setChosen] = useState<string>();
  const tab = chosen ?? "models";
  return (
    <Tabs
      label="Council"
      className="council-tabs"
      panel={{ className: "council-tab", tabIndex: -1 }}
      tabs={TABS}
      value={tab}
      onChange={setChosen}
    >
      {/* The search takes the focus as the panel opens, but not from a walk along the tabs. */}
      {tab === "models" && <Models {...props} takesFocus={!chosen} />}
      {tab === "roles" && <Roles {...props} />}
      {tab === "presets" && <Presets {...props} />}
    </Tabs>
  );
}

function Models({ list, seating, takesFocus }: CouncilProps & { takesFocus: boolean }) {
  const { council, template } = seating;
  const protocol = protocolOf(useProcedure().protocol);
  const seat = (seats: Seat[]) => chooseSeating({ council: seats, template });
  return (
    <>
      <ul className="council-seats" aria-label="Seats">
        {withHues(council).map(({ name, role, hue }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the focus stays in place as seats go
          <li key={index} className="chip" data-hue={hue}>
            <span className="truncate">{name}</span>
            {role && <span className="truncate seat-role">{role.name}</span>}
            <button
              type="button"
              className="icon-button small"
              aria-label={`Remove ${name}`}
              onClick={() => seat(council.toSpliced(index, 1))}
            >
              <X />
            </button>
          </li>
        ))}
      </ul>
      <ModelSearch
        models={list.models}
        chosen={council.map(({ id }) => id)}
        mark="Seated"
        full={council.length >= MAX_SEATS}
        takesFocus={takesFocus}
        onAdd={(model) => seat([...council, model])}
      />
      <p className="hint" role="status">
        {guidance(council.length, protocol)}
      </p>
    </>
  );
}

function guidance(seats: number, { name, solo }: Protocol): string {
  if (solo) return `In ${name}, only the first seat answers. The others are kept for later.`;
  if (seats < MIN_SEATS) return `A council needs at least ${MIN_SEATS} seats.`;
  if (seats >= MAX_SEATS) return "The table is full. Remove a seat to add another.";
  return "A model may sit twice. Prices are per million tokens, in / out.";
}

import { Pencil, X } from "lucide-react";
import { lazy } from "react";
import type { Model, ModelList } from "../api/types";
import { count } from "../lib/format";
import { huesOf } from "../seats/hues";
import { OnDemand } from "../ui/on-demand";
import { Panel } from "../ui/panel";
import { MAX_SEATS, MIN_SEATS } from "./limits";
import "./council-bar.css";

const ModelSearch = lazy(() => import("./model-search"));

interface Props {
  list: ModelList | undefined;
  council: Model[];
  onChange(council: Model[]): void;
}

/** The seated models, as one button that opens the picker. */
export function CouncilBar({ list, council, onChange }: Props) {
  if (!list?.models.length) return <div className="council-bar" />;
  const seats = seatsOf(council);
  const names = council.map(({ name }) => name).join(", ");

  return (
    <Panel
      title={`Council: ${council.length} of ${MAX_SEATS} seats`}
      className="council-panel"
      trigger={
        <button type="button" className="council-bar" aria-label={`Change the council: ${names}`}>
          {seats.map(({ model, hue }) => (
            <span key={hue} className="chip" data-hue={hue}>
              <span className="truncate">{model.name}</span>
            </span>
          ))}
          <span className="council-edit">
            <span className="council-count">{count(council.length, "seat")}</span>
            <Pencil />
            {council.length < MIN_SEATS && `Add ${count(MIN_SEATS - council.length, "seat")}`}
          </span>
        </button>
      }
    >
      <ul className="council-seats" aria-label="Seats">
        {seats.map(({ model, hue }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the focus stays in place as seats go
          <li key={index} className="chip" data-hue={hue}>
            <span className="truncate">{model.name}</span>
            <button
              type="button"
              className="icon-button small"
              aria-label={`Remove ${model.name}`}
              onClick={() => onChange(council.toSpliced(index, 1))}
            >
              <X />
            </button>
          </li>
        ))}
      </ul>
      <div className="model-search">
        <OnDemand>
          <ModelSearch
            models={list.models}
            council={council}
            onAdd={(model) => onChange([...council, model])}
          />
        </OnDemand>
      </div>
      <p className="hint" role="status">
        {guidance(council.length)}
      </p>
    </Panel>
  );
}

function seatsOf(council: Model[]) {
  const hues = huesOf(council.map(({ id }) => id));
  return council.map((model, index) => ({ model, hue: hues[index] }));
}

function guidance(seats: number): string {
  if (seats < MIN_SEATS) return `A council needs at least ${MIN_SEATS} seats.`;
  if (seats >= MAX_SEATS) return "The table is full. Remove a seat to add another.";
  return "A model may sit twice. Prices are per million tokens, in / out.";
}

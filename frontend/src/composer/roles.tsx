import { useRef } from "react";
import { useRoster } from "../api/queries";
import { withHues } from "../seats/hues";
import { ErrorCallout } from "../ui/error-callout";
import { Placeholder } from "../ui/placeholder";
import { Select } from "../ui/select";
import { chooseSeating } from "./choices";
import type { CouncilProps } from "./council-panel";
import { chooseProcedure } from "./procedure";
import { castFor, withoutRoles } from "./seating";

export function Roles({ list, seating }: CouncilProps) {
  const { data: roster, error } = useRoster();
  const templateField = useRef<HTMLSelectElement>(null);
  if (!roster) return error ? <ErrorCallout error={error} /> : <Placeholder />;
  const { council } = seating;
  const template = roster.templates.find(({ id }) => id === seating.template?.id);

  return (
    <>
      <div className="council-choice">
        <strong aria-hidden>Template</strong>
        <Select
          ref={templateField}
          label="Template"
          none="No template"
          options={roster.templates}
          value={template?.id}
          onChange={(chosen) => {
            const cast = chosen ? castFor(chosen, council, list, roster) : withoutRoles(council);
            chooseSeating({ council: cast, template: chosen });
            if (chosen) chooseProcedure({ protocol: chosen.protocol, rounds: chosen.rounds });
          }}
        />
        <p className="hint">
          {template?.description ??
            "Sets the roles, the protocol, its rounds and the organizer's focus. You can change them afterwards."}
        </p>
      </div>
      {withHues(council).map(({ name, role, hue }, index) => (
        <div key={hue} className="council-choice">
          <span className="chip" data-hue={hue}>
            <span className="truncate">{name}</span>
          </span>
          <Select
            label={`Role of seat ${index + 1}, ${name}`}
            none="No role"
            options={roster.roles}
            value={role?.id}
            onChange={(chosen) => {
              const cast = council.map((seat, at) =>
                at === index ? { ...seat, role: chosen } : seat,
              );
              chooseSeating({ council: cast, template });
            }}
          />
          {role && <p className="hint verbatim">{role.card}</p>}
        </div>
      ))}
      {template && (
        <div className="council-choice">
          <strong>Organizer's focus</strong>
          <button
            type="button"
            className="button"
            onClick={() => {
              chooseSeating({ council, template: undefined });
              templateField.current?.focus();
            }}
          >
            Drop the focus
          </button>
          <p className="hint verbatim">{template.focus}</p>
        </div>
      )}
    </>
  );
}

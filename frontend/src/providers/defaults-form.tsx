import { type ReactNode, useId, useState } from "react";
import type { Defaults, ModelList } from "../api/types";
import { MAX_ORGANIZERS, MAX_SEATS, MIN_SEATS } from "../composer/limits";
import { formatList } from "../lib/format";
import { ErrorCallout } from "../ui/error-callout";
import { Form } from "../ui/form";
import { Segmented } from "../ui/segmented";
import { saveDefaults } from "./actions";
import { ChosenModels } from "./chosen-models";
import { Fault, SetIn } from "./field";
import { FieldFault, useSave } from "./use-save";

const FIELDS = ["default_seats", "organizers", "checker", "curated_only"] as const;
type FieldName = (typeof FIELDS)[number];

const CHECKING = [
  { value: "automatic", content: "Automatic" },
  { value: "model", content: "A model" },
  { value: "off", content: "Off" },
] as const;
type Checking = (typeof CHECKING)[number]["value"];

/** Only what was changed is sent, so that another operator's changes to the rest stay. */
export function DefaultsForm({ defaults, list }: { defaults: Defaults; list: ModelList }) {
  const [changes, setChanges] = useState<Partial<Pick<Defaults, FieldName>>>({});
  const [awaitsChecker, setAwaitsChecker] = useState(false);
  const { default_seats, organizers, checker, curated_only, set_in } = { ...defaults, ...changes };
  const checking = awaitsChecker ? "model" : checkingOf(checker);

  const save = useSave(
    [...FIELDS],
    () => {
      if (changes.default_seats?.length === 1) {
        throw new FieldFault("default_seats", `Choose at least ${MIN_SEATS} seats, or none.`);
      }
      if (awaitsChecker) throw new FieldFault("checker", "Choose the model that checks.");
      return saveDefaults(changes);
    },
    () => setChanges({}),
  );
  const changed = Object.keys(changes).length > 0;

  function change(more: typeof changes) {
    if (save.pending) return;
    setChanges({ ...changes, ...more });
    save.dismiss();
  }

  function chooseChecker(way: Checking, model = "") {
    setAwaitsChecker(way === "model" && !model);
    change({ checker: way === "off" ? "off" : model });
  }

  /** What the server has chosen by itself. That is known only while the saved value is empty. */
  function atPresent(field: "default_seats" | "organizers" | "checker", ids: string[]): string {
    if (defaults[field].length > 0 || ids.length === 0) return "";
    const names = ids.map((id) => list.models.find((model) => model.id === id)?.name ?? id);
    return ` At present: ${formatList(names)}.`;
  }

  const setting = (field: FieldName) => ({ place: set_in[field], fault: save.faultOf(field) });
  const picker = (field: FieldName) => ({ models: list.models, readOnly: field in set_in });

  return (
    <Form
      className="setup-form defaults-form"
      ready={changed && !save.pending}
      onSubmit={save.submit}
    >
      <Setting
        name="Default seats"
        hint={`For anybody who has not chosen a council. With none, they are chosen for you.${atPresent("default_seats", list.default_seats)}`}
        {...setting("default_seats")}
      >
        <ChosenModels
          noun="a seat"
          ids={default_seats}
          most={MAX_SEATS}
          onChange={(ids) => change({ default_seats: ids })}
          {...picker("default_seats")}
        />
      </Setting>
      <Setting
        name="Organizer"
        hint={`The first writes the result, and the others are its fallbacks. With none, they are chosen for you.${atPresent("organizers", list.organizers)}`}
        {...setting("organizers")}
      >
        <ChosenModels
          noun={organizers.length > 0 ? "a fallback" : "an organizer"}
          ids={organizers}
          most={MAX_ORGANIZERS}
          onChange={(ids) => change({ organizers: [...new Set(ids)] })}
          {...picker("organizers")}
        />
      </Setting>
      <Setting
        name="Checker"
        hint={`It checks each claim of a brief. Automatic prefers another vendor than the organizer's.${atPresent("checker", list.checker ? [list.checker] : [])}`}
        {...setting("checker")}
      >
        <Segmented
          label="Who checks"
          options={CHECKING}
          value={checking}
          onChange={chooseChecker}
        />
        {checking === "model" && (
          <ChosenModels
            noun="the checker"
            ids={checker ? [checker] : []}
            most={1}
            onChange={([id]) => chooseChecker("model", id)}
            {...picker("checker")}
          />
        )}
      </Setting>
      <div>
        <label className="setup-switch">
          <span>
            Keep users to the curated models
            <span className="hint">Guests always keep to them, and operators never do.</span>
          </span>
          <input
            type="checkbox"
            className="switch"
            checked={curated_only}
            disabled={"curated_only" in set_in}
            onChange={({ target }) => change({ curated_only: target.checked })}
          />
        </label>
        {set_in.curated_only && <SetIn place={set_in.curated_only} />}
        <Fault>{save.faultOf("curated_only")}</Fault>
      </div>
      {save.error && <ErrorCallout error={save.error} />}
      <div className="setup-row">
        <button type="submit" className="button primary" aria-disabled={!changed || save.pending}>
          Save the defaults
        </button>
        <p className={changed ? "hint caution" : "hint"} role="status">
          {changed ? "Not saved yet." : save.saved && "Saved."}
        </p>
      </div>
    </Form>
  );
}

function checkingOf(checker: string): Checking {
  if (checker.toLowerCase() === "off") return "off";
  return checker ? "model" : "automatic";
}

interface SettingProps {
  name: string;
  hint: string;
  /** Where it is set, if it cannot be changed here. */
  place: string | undefined;
  fault: string | undefined;
  children: ReactNode;
}

function Setting({ name, hint, place, fault, children }: SettingProps) {
  const id = useId();
  return (
    <fieldset className="setup-field" aria-labelledby={id} disabled={place !== undefined}>
      <span id={id} className="setup-label">
        {name}
      </span>
      <p className="hint">{hint}</p>
      {children}
      {place && <SetIn place={place} />}
      <Fault>{fault}</Fault>
    </fieldset>
  );
}

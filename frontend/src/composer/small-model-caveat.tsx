import type { Mode, Model, ModelList } from "../api/types";

export function SmallModelCaveat(props: { list: ModelList; mode: Mode; speakers: Model[] }) {
  const { models, organizers, checker } = props.list;
  const officers = [organizers[0], props.mode === "auditable" && checker];
  const involved = [...props.speakers, ...models.filter(({ id }) => officers.includes(id))];
  if (!involved.some(({ small }) => small)) return null;
  return (
    <p className="hint composer-caveat">
      Small local models show how the product works. They are no basis for decisions.
    </p>
  );
}

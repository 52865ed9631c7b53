// Joins the composer's choices into the council of a request.
import type { ModelList, Preset } from "../api/types";
import type { AskedSeat } from "./ask-seat";
import { type Cap, useCap } from "./cap";
import { type ChangeDraft, procedureOf } from "./change-draft";
import { useSeating, useWebSearch } from "./choices";
import { applicable, useProcedure } from "./procedure";
import { DIRECT, protocolOf, speakersOf } from "./protocols";
import { idsOf, type Seat, type Seating } from "./seating";

/** A council and its options, as a run, an estimate and a preset all name them. */
export type Setup = Omit<Preset, "id" | "name" | "created_at">;

interface Chosen {
  setup: Setup;
  /** The remembered council, whether or not all of it takes part. */
  seating: Seating;
  speakers: Seat[];
  cap: Cap;
}

/** A seat that is `asked` takes the council's place. The cap and internet access hold for it too. */
export function useSetup(
  list: ModelList | undefined,
  asked?: AskedSeat,
  change?: ChangeDraft,
): Chosen {
  const seating = useSeating(list);
  const remembered = useProcedure();
  const procedure = change ? procedureOf(change) : remembered;
  const cap = useCap();
  const [web_search] = useWebSearch(list);
  const always = { web_search, max_cost_usd: cap.usd };

  if (asked) {
    const { model, role, may_ask } = asked;
    const speakers = list?.models.filter(({ id }) => id === model) ?? [];
    const direct = applicable({ ...procedure, protocol: DIRECT.id, may_ask });
    const setup = { models: [model], roles: [role], template: null, ...direct, ...always };
    return { setup, seating, speakers, cap };
  }
  const speakers = speakersOf(protocolOf(procedure.protocol), seating.council);
  const setup = { ...idsOf({ ...seating, council: speakers }), ...procedure, ...always };
  return { setup, seating, speakers, cap };
}

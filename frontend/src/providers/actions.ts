// Reads and changes what an operator sets up. No key is kept here, or in any cache.
import { useQuery } from "@tanstack/react-query";
import { api, dataOf } from "../api/client";
import { hasCode } from "../api/errors";
import { fetchModels, keys, queryClient } from "../api/queries";
import type { DefaultsChanges, ModelList, NewProvider, Provider } from "../api/types";
import { keepCouncilOnlyAmong } from "../composer/choices";

const PROVIDERS = ["providers"];
const DEFAULTS = ["defaults"];
const MODELS = { queryKey: keys.models, queryFn: () => fetchModels() };

export function useProviders() {
  return useQuery({ queryKey: PROVIDERS, queryFn: () => dataOf(api.GET("/api/v1/providers")) });
}

export function useDefaults() {
  return useQuery({ queryKey: DEFAULTS, queryFn: () => dataOf(api.GET("/api/v1/defaults")) });
}

export function saveProvider(name: string, body: NewProvider): Promise<Provider> {
  const params = { path: { name } };
  return changeSetup(() => dataOf(api.PUT("/api/v1/providers/{name}", { params, body })));
}

export async function removeProvider(name: string): Promise<void> {
  await changeSetup(() =>
    api.DELETE("/api/v1/providers/{name}", { params: { path: { name } } }).catch((error) => {
      if (!hasCode(error, "NOT_FOUND")) throw error;
    }),
  );
}

export function saveDefaults(body: DefaultsChanges) {
  return changeSetup(() => dataOf(api.PATCH("/api/v1/defaults", { body })));
}

export async function downloadSmallModels(): Promise<void> {
  const list = await fetchModels(true);
  // A poll that was under way would bring back the offer.
  await queryClient.cancelQueries({ queryKey: keys.models });
  queryClient.setQueryData(keys.models, list);
}

/** Makes a change, and returns once the page and the composer know what follows from it. */
export async function changeSetup<T>(change: () => Promise<T>): Promise<T> {
  const before = await queryClient.ensureQueryData(MODELS);
  const result = await change();
  await Promise.all(
    [keys.models, PROVIDERS, DEFAULTS].map((queryKey) =>
      queryClient.invalidateQueries({ queryKey, refetchType: "all" }),
    ),
  );
  const better = betterThanSmall(queryClient.getQueryData(keys.models));
  if (betterThanSmall(before).length === 0 && better.length > 0) keepCouncilOnlyAmong(better);
  return result;
}

function betterThanSmall(list: ModelList | undefined) {
  return list?.models.filter(({ small }) => !small) ?? [];
}

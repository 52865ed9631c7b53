import { QueryClient, useQuery } from "@tanstack/react-query";
import { api, dataOf } from "./client";
import { isRefusal } from "./errors";

export const POLL_MS = 1000;
export const SLOW_POLL_MS = 4000;
const LOGIN_CHECK_MS = 60_000;

export const queryClient = new QueryClient({
  defaultOptions: {
    // A server on this machine can be reached while the browser calls itself offline.
    queries: {
      networkMode: "always",
      refetchOnReconnect: true,
      retry: (failures, error) => failures < 1 && !isRefusal(error),
      refetchInterval: ({ state }) => (isDown(state.error) ? SLOW_POLL_MS : false),
    },
    mutations: { networkMode: "always" },
  },
});

export const keys = {
  models: ["models"],
  roster: ["roster"],
  me: ["me"],
  presets: ["presets"],
  priorArt: ["prior-art"],
  chatList: ["chat-list"],
  apiTokens: ["api-tokens"],
  auditKey: ["audit-key"],
  trace: (runId: string, index: number) => ["trace", runId, index],
  attachment: (id: string) => ["attachment", id],
  projects: ["projects"],
  locks: (projectId: string) => ["locks", projectId],
  snapshot: (chatId: string, sha256: string) => ["snapshot", chatId, sha256],
  fit: ["fit"],
  estimate: (chatId: string) => ["estimate", chatId],
  chat: (id: string) => ["chat", id],
  sharing: (chatId: string) => ["chat", chatId, "sharing"],
};

export function isDown(error: unknown): boolean {
  return error !== null && !isRefusal(error);
}

/** With `download`, a server that has no provider begins to fetch its small models. */
export function fetchModels(download = false) {
  return dataOf(api.GET("/api/v1/models", { params: { query: { download } } }));
}

export function useModels() {
  return useQuery({
    queryKey: keys.models,
    queryFn: () => fetchModels(),
    staleTime: 60_000,
    retryOnMount: false,
    refetchInterval: ({ state: { data } }) => {
      if (data?.status === "preparing" && !data.awaits_download) return POLL_MS;
      return data?.status === "ready" ? false : SLOW_POLL_MS;
    },
  });
}

/** The roles and templates. Someone who uses none does not fetch them. */
export function useRoster(enabled = true) {
  return useQuery({
    queryKey: keys.roster,
    async queryFn() {
      const [roles, templates] = await Promise.all([
        dataOf(api.GET("/api/v1/roles")),
        dataOf(api.GET("/api/v1/templates")),
      ]);
      return { roles: roles.items, templates: templates.items };
    },
    staleTime: 60_000,
    enabled,
  });
}

/** The folders that the server was started with. Only an operator is told of any. */
export function useProjects(enabled = true) {
  return useQuery({
    queryKey: keys.projects,
    queryFn: async () => (await dataOf(api.GET("/api/v1/projects"))).items,
    enabled,
  });
}

export function useMe() {
  return useQuery({
    queryKey: keys.me,
    queryFn: () => dataOf(api.GET("/api/v1/me")),
    staleTime: 60_000,
    // Hits also come back from a run that ends in another chat, and at the end of the day.
    refetchOnWindowFocus: "always",
    // A page that was left open must find out that its user was signed out from elsewhere.
    refetchInterval: ({ state }) => {
      if (isDown(state.error)) return SLOW_POLL_MS;
      return state.data?.user ? LOGIN_CHECK_MS : false;
    },
    retryOnMount: false,
  });
}

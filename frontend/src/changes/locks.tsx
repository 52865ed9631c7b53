import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, dataOf } from "../api/client";
import { keys, SLOW_POLL_MS } from "../api/queries";
import type { Lock, Run } from "../api/types";
import { Paths } from "./visible";

/** One line for each task that holds some of these locks. */
export function Holders({ locks }: { locks: Lock[] }) {
  const byTask = new Map<string, Lock[]>();
  for (const lock of locks) {
    const key = `${lock.run_id} ${lock.task_id}`;
    byTask.set(key, [...(byTask.get(key) ?? []), lock]);
  }
  return (
    <ul className="change-list">
      {[...byTask].map(([key, held]) => (
        <li key={key}>
          <p>
            <Link className="change-link" href={`/chat/${held[0]?.chat_id}`}>
              Task {held[0]?.task_id} of another change
            </Link>{" "}
            holds <Paths paths={held.map(({ path }) => path)} />
          </p>
        </li>
      ))}
    </ul>
  );
}

/** No event tells of other runs' locks, so they are polled. */
export function OtherLocks({ run, projectId }: { run: Run; projectId: string }) {
  const params = { path: { project_id: projectId } };
  const { data, error } = useQuery({
    queryKey: keys.locks(projectId),
    queryFn: ({ signal }) =>
      dataOf(api.GET("/api/v1/projects/{project_id}/locks", { params, signal })),
    refetchInterval: SLOW_POLL_MS,
    gcTime: 0,
  });
  if (error) return <p className="hint">Other changes' locks are not known. {error.message}</p>;
  const others = data?.items.filter(({ run_id }) => run_id !== run.id) ?? [];
  if (others.length === 0) return null;
  return (
    <section className="change-section" aria-label="Other changes' locks">
      <h3>Other changes' locks</h3>
      <Holders locks={others} />
    </section>
  );
}

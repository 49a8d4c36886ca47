import { groupBy } from "./collections";
import type { Step } from "./document";
import type { Graph } from "./graph";
import { nest } from "./nest";
import { nameAfterKinds } from "./summary";

/** Returns the graph as a step left it: its tasks in jobs, and its jobs in regions. */
export function graphAfter({ pass, jobs }: Step, flat: Graph): Graph {
  const unplaced = new Map(flat.nodes.map(({ id }, position) => [id, position]));
  const members = jobs.map(({ tasks }) =>
    tasks.map((id) => {
      const position = unplaced.get(id);
      if (position === undefined) {
        throw new Error(
          `after '${pass}', a job lists '${id}', which is no task or is listed twice`,
        );
      }
      unplaced.delete(id);
      return position;
    }),
  );
  const missing = unplaced.keys().next();
  if (!missing.done) throw new Error(`after '${pass}', no job lists '${missing.value}'`);

  const fused = nest(flat, members, "fused", nameAfterKinds);
  const regions = groupBy(jobs.keys(), (job) => jobs[job].region ?? `job ${job}`);
  return regions.size === jobs.length
    ? fused
    : nest(fused, [...regions.values()], "region", nameAfterKinds);
}

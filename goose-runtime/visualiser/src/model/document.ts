// What `goose view` puts in the page. Fields that are not named here are ignored.

import * as v from "valibot";
import { readGraph, type NodeJson } from "./graphJson";

const text = v.string();
const amount = v.pipe(v.number(), v.finite(), v.minValue(0));
const maybe = v.optional(amount);
const some = <T extends v.GenericSchema>(item: T) => v.pipe(v.array(item), v.nonEmpty());
const graph = v.pipe(v.custom<NodeJson>(Boolean), v.transform(readGraph));
const call = { task: text, keys: v.array(text) };

const position = v.pipe(amount, v.integer());

const plan = v.object({
  prediction: v.object({ makespan: maybe, peakBytes: maybe, workerSeconds: maybe, money: maybe }),
  jobs: v.array(v.object({ tasks: some(text), region: maybe })),
});

const explanation = v.pipe(
  v.object({
    graph,
    cluster: v.object({
      overhead: maybe,
      bandwidth: maybe,
      workers: v.array(v.object({ count: amount })),
    }),
    chosen: position,
    pipelines: some(
      v.object({ name: text, steps: some(v.object({ pass: text, plan: position })) }),
    ),
    plans: v.array(plan),
  }),
  v.check(
    ({ chosen, pipelines }) => chosen < pipelines.length,
    "'chosen' is past the last pipeline",
  ),
  v.check(
    ({ pipelines, plans }) =>
      pipelines.every(({ steps }) => steps.every((step) => step.plan < plans.length)),
    "a step's 'plan' is past the last plan",
  ),
  v.transform(({ pipelines, plans, ...rest }) => ({
    ...rest,
    pipelines: pipelines.map(({ name, steps }) => ({
      name,
      steps: steps.map((step): Step => ({ pass: step.pass, ...plans[step.plan] })),
    })),
  })),
);

const span = v.object({
  ...call,
  worker: text,
  thread: text,
  start: amount,
  end: amount,
  predicted: maybe,
  failed: v.boolean(),
});

const curve = v.object({ peak: amount, points: v.array(v.tuple([amount, v.number()])) });

const stored = {
  name: text,
  worker: text,
  bytes: amount,
  created: amount,
  freed: amount,
  retentionRate: amount,
};

// Older reports say nothing of values.
const storage = v.object({
  passedBudget: v.boolean(),
  bytes: curve,
  fileCount: curve,
  bytesByWorker: v.record(text, curve),
  files: v.array(v.object({ ...call, ...stored, delivered: v.boolean() })),
  values: v.optional(v.array(v.object({ ...stored, keys: call.keys })), []),
  valueCount: v.optional(curve, { peak: 0, points: [] }),
  spilledBytes: v.optional(amount, 0),
});

const run = v.object({
  pipeline: text,
  seconds: amount,
  predictedSeconds: maybe,
  graph,
  profile: v.array(v.object({ task: text, calls: amount, seconds: amount, share: amount })),
  tolerated: v.array(v.object({ ...call, cause: text })),
  timeline: v.object({ omitted: amount, spans: v.array(span) }),
  storage,
});

const document = v.variant("kind", [
  v.object({ kind: v.literal("graph"), source: text, content: graph }),
  v.object({ kind: v.literal("explanation"), source: text, content: explanation }),
  v.object({ kind: v.literal("run"), source: text, content: run }),
]);

export type Document = v.InferOutput<typeof document>;
export type Explanation = v.InferOutput<typeof explanation>;
export type Step = v.InferOutput<typeof plan> & { pass: string };
export type Run = v.InferOutput<typeof run>;
export type Span = v.InferOutput<typeof span>;
export type Curve = v.InferOutput<typeof curve>;

/** Throws an error that names the first field at fault. */
export function readDocument(json: string): Document {
  const result = v.safeParse(document, JSON.parse(json), { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const field = v.getDotPath(issue)?.replace(/^content\.?/, "");
  throw new Error(field ? `${field}: ${issue.message}` : issue.message);
}

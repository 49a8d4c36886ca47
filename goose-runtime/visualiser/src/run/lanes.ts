import { groupBy } from "../model/collections";
import type { Span } from "../model/document";

/** What one thread did, in order. */
export interface Lane {
  worker: string;
  thread: string;
  spans: Span[];
}

/** A stretch of a run, in seconds. */
export interface Period {
  from: number;
  to: number;
}

const names = new Intl.Collator("en", { numeric: true });

export function lanesOf(spans: Span[]): Lane[] {
  const inOrder = spans.toSorted((a, b) => a.start - b.start);
  return [...groupBy(inOrder, ({ worker, thread }) => `${worker}\n${thread}`).values()]
    .map((own) => ({ worker: own[0].worker, thread: own[0].thread, spans: own }))
    .sort((a, b) => names.compare(a.worker, b.worker) || names.compare(a.thread, b.thread));
}

/** Returns the span that is running at a moment, or else the closest. */
export function nearest({ spans }: Lane, moment: number): Span {
  const distance = ({ start, end }: Span) => Math.max(start - moment, moment - end, 0);
  return spans.reduce((a, b) => (distance(b) < distance(a) ? b : a));
}

/** Returns a period of some width about a moment, moved as little as keeps it within the run. */
export function around(moment: number, width: number, length: number): Period {
  const kept = Math.min(length, Math.max(width, length / 1e6));
  const from = Math.min(Math.max(0, moment - kept / 2), length - kept);
  return { from, to: from + kept };
}

import { greatest, groupBy, sum } from "../model/collections";
import type { Run, Span } from "../model/document";
import { percent, seconds, UNKNOWN, whole } from "../model/quantities";
import { shortName } from "../model/summary";
import { Bar } from "../ui/Bar";
import { Table } from "../ui/Table";
import { taskColour } from "./calls";

/** Where the time went, and how far each task was from its prediction. */
export function Profile({ run: { profile, timeline } }: { run: Run }) {
  const spans = groupBy(timeline.spans, ({ task }) => task);
  const rows = profile.map((entry) => ({ ...entry, ...compare(spans.get(entry.task) ?? []) }));
  const most = greatest(profile.map(({ share }) => share)) || 1;
  return (
    <section>
      <h2>Predicted against actual</h2>
      <Table
        label="Tasks"
        rows={rows}
        columns={[
          {
            title: "Task",
            cell: ({ task }) => (
              <span className="line" title={task}>
                <i className="swatch" style={{ background: taskColour(task) }} />
                {shortName(task)}
              </span>
            ),
          },
          { title: "Calls", kind: "number", cell: ({ calls }) => whole(calls) },
          { title: "Time", kind: "number", cell: (row) => seconds(row.seconds) },
          { title: "Share", kind: "number", cell: ({ share }) => percent(share) },
          {
            title: "",
            kind: "chart",
            cell: ({ task, share }) => <Bar to={share / most} colour={taskColour(task)} />,
          },
          {
            title: "Mean call",
            kind: "number",
            cell: (row) => seconds(row.calls > 0 ? row.seconds / row.calls : undefined),
          },
          { title: "Predicted", kind: "number", cell: ({ predicted }) => seconds(predicted) },
          {
            title: "Ratio",
            kind: "number",
            cell: ({ ratio }) => (ratio === undefined ? UNKNOWN : `${ratio.toFixed(2)}×`),
          },
          {
            title: "Faster ← → slower",
            kind: "chart",
            cell: ({ ratio }) => ratio !== undefined && <Deviation ratio={ratio} />,
          },
        ]}
      />
    </section>
  );
}

/** Compares like with like: the attempts that succeeded and had a prediction. */
function compare(spans: Span[]): { predicted?: number; ratio?: number } {
  const foreseen = spans.filter(({ failed, predicted }) => !failed && predicted !== undefined);
  const predicted = sum(foreseen.map((span) => span.predicted));
  const actual = sum(foreseen.map(({ start, end }) => end - start)) ?? 0;
  return predicted ? { predicted: predicted / foreseen.length, ratio: actual / predicted } : {};
}

/** A logarithmic scale from a quarter to four times, with the prediction in the middle. */
function Deviation({ ratio }: { ratio: number }) {
  const at = Math.min(1, Math.max(0, 0.5 + Math.log2(ratio) / 4));
  return (
    <Bar
      from={Math.min(at, 0.5)}
      to={Math.max(at, 0.5)}
      colour={ratio > 1 ? "var(--critical)" : "var(--good)"}
    />
  );
}

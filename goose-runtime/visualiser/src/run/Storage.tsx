import { sum } from "../model/collections";
import type { Run } from "../model/document";
import { bytes, count, percent, whole } from "../model/quantities";
import { Bar } from "../ui/Bar";
import { colourOf } from "../ui/colours";
import { Table } from "../ui/Table";
import { callName, taskColour } from "./calls";
import { Chart } from "./Chart";

/** What the run's files and values occupied, and how long each was kept. */
export function Storage({ run: { storage, seconds } }: { run: Run }) {
  const { files, values } = storage;
  const rows = [
    ...files,
    ...values.map((value) => ({ ...value, task: value.name, name: "a value", delivered: false })),
  ];
  if (rows.length === 0) {
    return (
      <div className="notice">
        <h2>Nothing stored</h2>
        <p>Storage counts files, and values of a kilobyte or more. This run made none.</p>
      </div>
    );
  }
  const length = seconds || 1;
  const workers = Object.entries(storage.bytesByWorker).map(([name, curve]) => ({
    name,
    curve,
    colour: colourOf(name),
  }));
  const all = { name: "in all", colour: workers.length > 1 ? "var(--muted)" : "var(--accent)" };
  const mean = (sum(rows.map((row) => row.retentionRate)) ?? 0) / rows.length;
  const counts = [
    { noun: "file", title: "Files stored", listed: files.length, curve: storage.fileCount },
    { noun: "value", title: "Values alive", listed: values.length, curve: storage.valueCount },
  ].filter(({ listed }) => listed > 0);
  return (
    <div className="panels">
      {storage.passedBudget && (
        <p className="warning">The run could not keep within its storage budget.</p>
      )}
      <div className="pair">
        <Chart
          title="Bytes stored"
          series={[{ ...all, curve: storage.bytes }, ...(workers.length > 1 ? workers : [])]}
          length={length}
          print={bytes}
        />
        {counts.map(({ title, curve }) => (
          <Chart
            key={title}
            title={title}
            series={[{ ...all, curve }]}
            length={length}
            print={whole}
          />
        ))}
      </div>
      <section>
        <div className="line">
          <h2>{values.length > 0 ? "Retention" : "File retention"}</h2>
          <small>
            {counts.map(({ listed, noun }) => count(listed, noun)).join(" and ")}, kept for{" "}
            {percent(mean)} of the run on average
          </small>
        </div>
        <Table
          label="Files"
          rows={rows.toSorted((a, b) => b.retentionRate - a.retentionRate)}
          columns={[
            {
              title: "What",
              cell: ({ name, delivered }) => (
                <span className="line">
                  {name}
                  {delivered && <span className="badge good">delivered</span>}
                </span>
              ),
            },
            { title: "Made by", cell: callName },
            { title: "Worker", cell: ({ worker }) => worker },
            { title: "Size", kind: "number", cell: (file) => bytes(file.bytes) },
            { title: "Retention", kind: "number", cell: (file) => percent(file.retentionRate) },
            {
              title: "Life within the run",
              kind: "chart",
              cell: (file) => (
                <Bar
                  from={file.created / length}
                  to={file.freed / length}
                  colour={taskColour(file.task)}
                />
              ),
            },
          ]}
        />
      </section>
    </div>
  );
}

import { sum } from "../model/collections";
import type { Run } from "../model/document";
import { bytes, count, percent, whole } from "../model/quantities";
import { Bar } from "../ui/Bar";
import { colourOf } from "../ui/colours";
import { Table } from "../ui/Table";
import { callName, taskColour } from "./calls";
import { Chart } from "./Chart";

/** What the run's files occupied, and how long each was kept. */
export function Storage({ run: { storage, seconds } }: { run: Run }) {
  const { files } = storage;
  if (files.length === 0) {
    return (
      <div className="notice">
        <h2>No files</h2>
        <p>Storage counts the files that tasks create through Scratch, and this run made none.</p>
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
  const mean = (sum(files.map((file) => file.retentionRate)) ?? 0) / files.length;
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
        <Chart
          title="Files stored"
          series={[{ ...all, curve: storage.fileCount }]}
          length={length}
          print={whole}
        />
      </div>
      <section>
        <div className="line">
          <h2>File retention</h2>
          <small>
            {count(files.length, "file")}, kept for {percent(mean)} of the run on average
          </small>
        </div>
        <Table
          label="Files"
          rows={files.toSorted((a, b) => b.retentionRate - a.retentionRate)}
          columns={[
            {
              title: "File",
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

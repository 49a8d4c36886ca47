import type { ReactNode } from "react";
import { groupBy, sum } from "../model/collections";
import type { CriticalPath } from "../model/critical";
import { descendants, type Endpoint, type Graph, type Node } from "../model/graph";
import { bytes, count, seconds, whole } from "../model/quantities";
import { shortName, summarise } from "../model/summary";
import { Bar } from "../ui/Bar";
import { colourOf } from "../ui/colours";
import { Facts, known, type Fact } from "../ui/Facts";
import { More, usePaging } from "../ui/paging";

const KINDS = { task: "Task", region: "Graph", fused: "Fused job", stack: "Stack" };
const PAGE = 10;

interface Props {
  node: Node;
  critical?: CriticalPath;
  before: Node[];
  after: Node[];
  onPick: (node: Node) => void;
}

/** Everything that is known of a node. */
export function Inspector({ node, critical, before, after, onPick }: Props) {
  const attributes = Object.entries(node.attributes);
  return (
    <aside key={node.id} className="inspector" aria-label="Inspector">
      <small className="eyebrow">{KINDS[node.kind]}</small>
      <h2 title={node.id}>{shortName(node.id)}</h2>
      <Facts facts={factsOf(node)} />
      {attributes.length > 0 && (
        <section>
          <h3>Attributes</h3>
          <Facts facts={attributes} />
        </section>
      )}
      {node.kind !== "task" && <Shares graph={node} />}
      {critical && (
        <Tasks
          title={`Critical path · ${seconds(critical.seconds)}`}
          tasks={critical.tasks}
          onPick={onPick}
        />
      )}
      {node.kind === "fused" && <Tasks title="Running order" tasks={node.nodes} onPick={onPick} />}
      <Endpoints title="Inputs" endpoints={node.inputs} />
      <Endpoints title="Outputs" endpoints={node.outputs} />
      <Tasks title="Waits for" tasks={before} onPick={onPick} />
      <Tasks title="Needed by" tasks={after} onPick={onPick} />
    </aside>
  );
}

function factsOf(node: Node): Fact[] {
  const { cost, needs, axes } = node;
  const summary = summarise(node);
  const mapped = descendants(node).some((each) => each.axes.length > 0);
  const single = node.kind === "task";
  return [
    ["Task", node.task === node.id ? undefined : node.task],
    ["Tasks", single ? undefined : whole(summary.tasks)],
    ["For each of", axes.join(" × ")],
    [
      mapped ? "Time for one key" : single ? "Time" : "Time in all",
      known(summary.seconds, seconds) ?? "unknown",
    ],
    ["CPU time", known(cost.cpu, seconds)],
    ["GPU time", known(cost.gpu, seconds)],
    ["Memory", known(cost.memory, bytes)],
    ["Bytes moved", known(cost.bytesMoved, bytes)],
    ["Bytes stored", known(cost.bytesStored, bytes)],
    [
      "Needs",
      [
        needs.cpus === 0 ? "no core: it waits" : needs.cpus && count(needs.cpus, "core"),
        needs.memory && bytes(needs.memory),
        needs.gpus && count(needs.gpus, "GPU"),
        ...(needs.labels ?? []),
      ]
        .filter(Boolean)
        .join(", "),
    ],
    ["Most at once", needs.maxConcurrent ? whole(needs.maxConcurrent) : undefined],
  ];
}

function Shares({ graph }: { graph: Graph }) {
  const tasks = descendants(graph).filter((node) => node.kind === "task");
  const shares = [...groupBy(tasks, (task) => summarise(task).kinds[0])]
    .map(([kind, alike]) => ({ kind, time: sum(alike.map(({ cost }) => cost.time)) ?? 0 }))
    .filter(({ time }) => time > 0)
    .sort((a, b) => b.time - a.time);
  return (
    <List title="Time by kind of task" className="shares" items={shares}>
      {({ kind, time }) => (
        <>
          <span title={kind}>{kind}</span>
          <Bar to={time / shares[0].time} colour={colourOf(kind)} />
          <small>{seconds(time)}</small>
        </>
      )}
    </List>
  );
}

function Tasks({
  title,
  tasks,
  onPick,
}: {
  title: string;
  tasks: Node[];
  onPick: Props["onPick"];
}) {
  return (
    <List title={title} className="numbered" items={tasks}>
      {(task) => (
        <button className="link" onClick={() => onPick(task)}>
          <span>{shortName(task.id)}</span>
          <small>{seconds(summarise(task).seconds)}</small>
        </button>
      )}
    </List>
  );
}

function Endpoints({ title, endpoints }: { title: string; endpoints: Endpoint[] }) {
  return (
    <List title={title} className="numbered" items={endpoints}>
      {({ name, attributes }) => (
        <div className="endpoint">
          {name}
          {Object.entries(attributes).map(([key, value = ""]) => (
            <small key={key}>
              {key}: {value}
            </small>
          ))}
        </div>
      )}
    </List>
  );
}

function List<T>(props: {
  title: string;
  className: string;
  items: T[];
  children: (item: T) => ReactNode;
}) {
  const paging = usePaging(props.items, PAGE);
  return (
    props.items.length > 0 && (
      <section>
        <h3>{props.title}</h3>
        <ol className={props.className} aria-label={props.title}>
          {paging.shown.map((item, i) => (
            <li key={i}>{props.children(item)}</li>
          ))}
        </ol>
        <More paging={paging} />
      </section>
    )
  );
}

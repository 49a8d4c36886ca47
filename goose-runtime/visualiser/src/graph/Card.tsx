import { Handle, Position, type Node as FlowNode, type NodeProps } from "@xyflow/react";
import type { Node } from "../model/graph";
import { bytes, count, seconds, whole } from "../model/quantities";
import { recurrences, waits } from "../model/reading";
import { summarise } from "../model/summary";
import { classes } from "../ui/classes";
import { colourOf } from "../ui/colours";
import type { Box } from "./diagram";

export type CardNode = FlowNode<{
  box: Box;
  /** Its time, over the longest of those that are drawn. */
  weight: number;
  critical: boolean;
  selected: boolean;
  onSelect: (node: Node) => void;
  onActivate: (node: Node) => void;
}>;

export function Card({ data }: NodeProps<CardNode>) {
  const { box, weight, critical, selected, onSelect, onActivate } = data;
  const { node } = box;
  return (
    <>
      {node ? (
        <button
          className={classes("card", node.kind, {
            critical,
            selected,
            mapped: node.axes.length > 0,
          })}
          title={node.id}
          aria-label={[node.id, describe(node), ...recurrences(node)].join(", ")}
          onFocus={() => onSelect(node)}
          onClick={() => onActivate(node)}
        >
          <Strip names={box.inputs} />
          <Face node={node} label={box.label} weight={weight} />
          <Strip names={box.outputs} />
        </button>
      ) : (
        <div className="terminal" title={box.label}>
          {box.label}
        </div>
      )}
      {/* React Flow draws an edge only between handles. The layout says where it really ends. */}
      <Handle type="target" position={Position.Top} isConnectable={false} />
      <Handle type="source" position={Position.Bottom} isConnectable={false} />
    </>
  );
}

function Face({ node, label, weight }: { node: Node; label: string; weight: number }) {
  const { kinds, cached } = summarise(node);
  return (
    <span className="face">
      <span className="line">
        <span className="swatches">
          {kinds.slice(0, 4).map((kind) => (
            <i key={kind} className="swatch" style={{ background: colourOf(kind) }} />
          ))}
        </span>
        <strong>{label}</strong>
        {node.kind === "stack" && <span className="badge">×{whole(node.nodes.length)}</span>}
        {node.kind === "fused" && <span className="badge accent">job</span>}
        {waits(node) && <span className="badge">waits</span>}
        {node.kind === "region" && <span className="badge">open ›</span>}
      </span>
      <span className="line">
        <small>{describe(node)}</small>
        {cached !== "none" && (
          <span className="badge good">{cached === "all" ? "cached" : "part cached"}</span>
        )}
      </span>
      {recurrences(node).map((words) => (
        <span key={words} className="badge accent recurrence" title={words}>
          ↻ {words}
        </span>
      ))}
      <i className="weight" style={{ width: `${weight * 100}%` }} />
    </span>
  );
}

function describe(node: Node): string {
  const summary = summarise(node);
  const stored = node.kind === "task" ? node.cost.bytesStored : undefined;
  const type = node.outputs.at(0)?.attributes.type?.replace(/(?:[\w$]+\.)+/g, "");
  const parts = [
    node.kind !== "task" && count(summary.tasks, "task"),
    summary.seconds !== undefined && seconds(summary.seconds),
    stored !== undefined && stored > 0 && bytes(stored),
    node.kind === "task" && summary.seconds === undefined && type,
    node.axes.length > 0 && `each of ${node.axes.join(" × ")}`,
  ];
  return parts.filter(Boolean).join(" · ") || "cost unknown";
}

function Strip({ names }: { names: string[] }) {
  return (
    names.length > 0 && (
      <span className="strip">
        {names.map((name, i) => (
          <span key={i} title={name}>
            {name}
          </span>
        ))}
      </span>
    )
  );
}

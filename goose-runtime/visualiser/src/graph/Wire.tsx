import { EdgeLabelRenderer, type Edge as FlowEdge, type EdgeProps } from "@xyflow/react";
import { bytes } from "../model/quantities";
import { classes } from "../ui/classes";
import type { Arrow } from "./diagram";
import { curve } from "./layout";

const HEAD = 6;

export type WireEdge = FlowEdge<{ arrow: Arrow; critical: boolean; selected: boolean }>;

export function Wire({ data }: EdgeProps<WireEdge>) {
  if (!data) return null;
  const { arrow, critical, selected } = data;
  const { route, label, labelAt, condition } = arrow;
  const { x, y } = route[route.length - 1];
  return (
    <g className={classes("wire", { critical, selected, condition })}>
      <title>{label || (arrow.bytes === undefined ? "size unknown" : bytes(arrow.bytes))}</title>
      <path className="shaft" d={curve(route.with(-1, { x, y: y - HEAD }))} />
      <path className="head" d={`M${x} ${y}l-4 ${-HEAD - 1}h8z`} />
      {labelAt && (
        <EdgeLabelRenderer>
          <small
            className={classes("wire-label", { condition })}
            style={{ left: labelAt.x, top: labelAt.y }}
          >
            {label}
          </small>
        </EdgeLabelRenderer>
      )}
    </g>
  );
}

import { Background, Controls, ReactFlow, useReactFlow } from "@xyflow/react";
import { useEffect, useMemo, useRef } from "react";
import { greatest } from "../model/collections";
import { descendants, type Graph, type Node } from "../model/graph";
import { summarise } from "../model/summary";
import { useKeys } from "../ui/useKeys";
import { Card, type CardNode } from "./Card";
import { draw, neighbour } from "./diagram";
import { Wire, type WireEdge } from "./Wire";

const NODE_TYPES = { card: Card };
const EDGE_TYPES = { wire: Wire };
const FIT = { padding: { x: "52px", y: "20px" }, maxZoom: 1.15 } as const;
const READABLE_ZOOM = 0.8;

interface Props {
  graph: Graph;
  /** The tasks to mark as the critical path. */
  path: Node[] | undefined;
  selected: Node | undefined;
  onSelect: (node?: Node) => void;
  onActivate: (node: Node) => void;
}

/** Draws one level of a graph. The selected card has the keyboard's focus. */
export function Canvas({ graph, path, selected, onSelect, onActivate }: Props) {
  const flow = useReactFlow();
  const frame = useRef<HTMLDivElement>(null);
  const { boxes, arrows } = useMemo(() => draw(graph), [graph]);
  const stops = useMemo(() => membersOn(path ?? [], graph), [path, graph]);
  const chosen = selected ? graph.nodes.indexOf(selected) : -1;

  const nodes = useMemo(() => {
    const longest = greatest(graph.nodes.map((node) => summarise(node).seconds));
    return boxes.map((box, i): CardNode => {
      const { x, y, width, height, node } = box;
      const weight = node && longest > 0 ? (summarise(node).seconds ?? 0) / longest : 0;
      const state = { critical: stops.includes(i), selected: i === chosen };
      const data = { box, weight, ...state, onSelect, onActivate };
      return {
        id: String(i),
        type: "card",
        position: { x, y },
        width,
        height,
        measured: { width, height },
        data,
      };
    });
  }, [graph, boxes, stops, chosen, onSelect, onActivate]);

  const edges = useMemo(
    () =>
      arrows.map((arrow, i): WireEdge => {
        const { from, to } = arrow;
        const critical = stops.some((stop, at) => stop === from.node && stops[at + 1] === to.node);
        const touched = from.node === chosen || to.node === chosen;
        return {
          id: String(i),
          type: "wire",
          source: String(from.node),
          target: String(to.node),
          data: { arrow, critical, selected: touched },
        };
      }),
    [arrows, stops, chosen],
  );

  useEffect(() => {
    if (chosen < 0) return;
    // A new canvas has its cards, and has fitted them, only after its first frame.
    const timer = setTimeout(() => {
      const card = frame.current?.querySelector<HTMLElement>(".card.selected");
      if (!frame.current || !card) return;
      card.focus({ preventScroll: true });
      if (!encloses(frame.current, card) || flow.getZoom() < READABLE_ZOOM / 2) {
        const { x, y, width, height } = boxes[chosen];
        const zoom = Math.max(flow.getZoom(), READABLE_ZOOM);
        void flow.setCenter(x + width / 2, y + height / 2, { zoom, duration: 200 });
      }
    }, 50);
    return () => clearTimeout(timer);
  }, [chosen, boxes, flow]);

  const move = (dx: number, dy: number) => () => {
    const next = chosen < 0 ? boxes.at(0) : neighbour(boxes, boxes[chosen], dx, dy);
    if (next) onSelect(next.node);
  };
  useKeys({
    ArrowUp: move(0, -1),
    ArrowDown: move(0, 1),
    ArrowLeft: move(-1, 0),
    ArrowRight: move(1, 0),
    "+": () => void flow.zoomIn(),
    "-": () => void flow.zoomOut(),
    "0": () => void flow.fitView(FIT),
  });

  return (
    <ReactFlow
      ref={frame}
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      fitView
      fitViewOptions={FIT}
      minZoom={0.05}
      nodesDraggable={false}
      nodesConnectable={false}
      nodesFocusable={false}
      edgesFocusable={false}
      elementsSelectable={false}
      zoomOnDoubleClick={false}
      panActivationKeyCode={null}
      deleteKeyCode={null}
      disableKeyboardA11y
      onPaneClick={() => onSelect()}
    >
      <Background gap={20} />
      <Controls showInteractive={false} fitViewOptions={FIT} />
    </ReactFlow>
  );
}

/** Returns the positions of the members that a path of tasks goes through, in its order. */
function membersOn(path: Node[], graph: Graph): number[] {
  const holders = new Map<Node, number>();
  graph.nodes.forEach((member, i) => {
    for (const node of descendants(member)) holders.set(node, i);
  });
  return path
    .flatMap((task) => holders.get(task) ?? [])
    .filter((stop, i, all) => stop !== all[i - 1]);
}

function encloses(outer: Element, inner: Element): boolean {
  const a = outer.getBoundingClientRect();
  const b = inner.getBoundingClientRect();
  return a.left <= b.left && a.top <= b.top && a.right >= b.right && a.bottom >= b.bottom;
}

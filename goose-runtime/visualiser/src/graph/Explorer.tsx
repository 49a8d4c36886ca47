import { ReactFlowProvider } from "@xyflow/react";
import { useCallback, useMemo, useState } from "react";
import { collapse } from "../model/collapse";
import { remembered } from "../model/collections";
import { criticalPath } from "../model/critical";
import { neighboursIn } from "../model/flatten";
import type { Graph, Node } from "../model/graph";
import { trailTo } from "../model/search";
import { shortName } from "../model/summary";
import { useKeys } from "../ui/useKeys";
import { Canvas } from "./Canvas";
import { Inspector } from "./Inspector";
import { Search } from "./Search";

interface Place {
  /** The graphs that have been opened, from the root. */
  trail: Graph[];
  selected?: Node;
}

/** A graph to look around in: a canvas, with breadcrumbs, a search and an inspector. */
export function Explorer({ root }: { root: Graph }) {
  const [visited, setPlace] = useState<Place>({ trail: [root] });
  const [eager, setEager] = useState(true);
  const [marked, setMarked] = useState(true);
  const { trail, selected }: Place = visited.trail[0] === root ? visited : { trail: [root] };
  const scope = trail[trail.length - 1];
  const drawn = useCallback((graph: Graph) => drawing(graph, eager), [eager]);
  const critical = useMemo(() => criticalPath(root), [root]);
  const neighbours = useMemo(() => neighboursIn(root), [root]);

  const select = (node?: Node) => setPlace({ trail, selected: node });
  const activate = (node: Node) => {
    setPlace(node.kind === "task" ? { trail, selected: node } : { trail: [...trail, node] });
  };
  const reveal = (node: Node) => setPlace({ trail: trailTo(node, root, drawn), selected: node });
  const backTo = (level: number) =>
    setPlace({ trail: trail.slice(0, level + 1), selected: trail.at(level + 1) });
  const toggleStacks = () => setEager(!eager);
  const togglePath = () => setMarked(!marked);
  useKeys({
    Escape: () => backTo(Math.max(0, trail.length - 2)),
    c: togglePath,
    s: toggleStacks,
  });

  return (
    <div className="explorer">
      <div className="toolbar">
        <nav aria-label="Breadcrumbs">
          {trail.map((graph, level) => (
            <button
              key={level}
              aria-current={graph === scope && "location"}
              onClick={() => backTo(level)}
            >
              {shortName(graph.id)}
            </button>
          ))}
        </nav>
        <button
          className="toggle critical"
          aria-pressed={marked && !!critical}
          disabled={!critical}
          onClick={togglePath}
        >
          Critical path
        </button>
        <button className="toggle" aria-pressed={eager} onClick={toggleStacks}>
          Stack fan-outs
        </button>
        <Search root={root} onPick={reveal} />
      </div>
      <div className="canvas">
        <ReactFlowProvider key={identity(drawn(scope))}>
          <Canvas
            graph={drawn(scope)}
            path={marked ? critical?.tasks : undefined}
            selected={selected}
            onSelect={select}
            onActivate={activate}
          />
        </ReactFlowProvider>
      </div>
      <Inspector
        node={selected ?? scope}
        {...neighbours(selected ?? scope)}
        critical={!selected && scope === root ? critical : undefined}
        onPick={reveal}
      />
    </div>
  );
}

/** Stacks are compared by identity, so a graph must collapse to the same ones each time. */
const drawings = { eager: new WeakMap<Graph, Graph>(), lazy: new WeakMap<Graph, Graph>() };

function drawing(graph: Graph, eager: boolean): Graph {
  return remembered(drawings[eager ? "eager" : "lazy"], graph, () => collapse(graph, eager));
}

const identities = new WeakMap<Graph, number>();
let nextIdentity = 0;

/** A key that gives each drawing a fresh canvas, fitted to it. */
function identity(graph: Graph): number {
  return remembered(identities, graph, () => nextIdentity++);
}

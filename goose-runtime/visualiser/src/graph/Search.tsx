import { useMemo, useRef, useState, type KeyboardEvent } from "react";
import type { Graph, Node } from "../model/graph";
import { seconds, whole } from "../model/quantities";
import { search } from "../model/search";
import { shortName, summarise } from "../model/summary";
import { useKeys } from "../ui/useKeys";

const MOST_SHOWN = 12;

export function Search({ root, onPick }: { root: Graph; onPick: (node: Node) => void }) {
  const field = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [active, setActive] = useState(0);
  const found = useMemo(() => search(root, text), [root, text]);
  const shown = found.slice(0, MOST_SHOWN);
  const open = text.trim() !== "";
  useKeys({ "/": () => field.current?.focus() });

  function pick(node?: Node) {
    field.current?.blur();
    if (node) onPick(node);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "ArrowDown") setActive(Math.min(active + 1, Math.max(0, shown.length - 1)));
    else if (event.key === "ArrowUp") setActive(Math.max(active - 1, 0));
    else if (event.key === "Enter") pick(shown.at(active));
    else if (event.key === "Escape") pick();
    else return;
    event.preventDefault();
  }

  return (
    <div className="search">
      <input
        ref={field}
        role="combobox"
        aria-label="Find a task"
        aria-expanded={open}
        aria-controls="matches"
        aria-activedescendant={open ? `match-${active}` : undefined}
        placeholder="Find a task"
        spellCheck={false}
        value={text}
        onChange={(event) => {
          setText(event.target.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
        onBlur={() => setText("")}
      />
      <kbd>/</kbd>
      {open && (
        <div className="popup" onMouseDown={(event) => event.preventDefault()}>
          <ul id="matches" role="listbox" aria-label="Matches">
            {shown.map((node, i) => (
              <li
                key={i}
                id={`match-${i}`}
                role="option"
                aria-selected={i === active}
                onClick={() => pick(node)}
              >
                <span>{shortName(node.id)}</span>
                <small>{seconds(summarise(node).seconds)}</small>
              </li>
            ))}
          </ul>
          <small role="status">
            {found.length === 0 ? "No match" : `${shown.length} of ${whole(found.length)}`}
          </small>
        </div>
      )}
    </div>
  );
}

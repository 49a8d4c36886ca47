// Puts into words what the attributes of a dump, or of a run's diagram, say of a node.

import type { Endpoint, Node } from "./graph";

export function isCondition({ attributes: { reads } }: Endpoint): boolean {
  return reads === "when" || reads === "unless";
}

/** Returns an input's name, which for a condition says what kind it is. */
export function nameOf(input: Endpoint): string {
  return isCondition(input) ? words(input.attributes.reads, input.name) : input.name;
}

/** Returns how an input reads its source, which is nothing for most. */
export function readingOf(input: Endpoint): string {
  const { reads, optional } = input.attributes;
  if (reads === "previous") return "first";
  return words(isCondition(input) && reads, optional === "true" && "optional", along(input));
}

/** Returns what comes round to a node again: each state that it carries, and its loop. */
export function recurrences({ kind, inputs, attributes: { until, limit } }: Node): string[] {
  if (kind !== "task" && kind !== "region") return [];
  const states = inputs
    .filter(({ attributes }) => attributes.reads === "previous")
    .map((input) => words("previous", input.attributes.previous, along(input)));
  return [...new Set(states), ...(until && limit ? [`until ${until}, limit ${limit}`] : [])];
}

/** Returns whether a node is a task that holds no core. */
export function waits(node: Node): boolean {
  return node.kind === "task" && node.needs.cpus === 0;
}

function along({ attributes }: Endpoint): string | undefined {
  return attributes.along && `along ${attributes.along.replaceAll(",", " × ")}`;
}

function words(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" ");
}

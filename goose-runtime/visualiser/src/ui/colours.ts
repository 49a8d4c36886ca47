/** Legible on both themes. Orange is kept for the critical path, and red for failures. */
const PALETTE = [
  "#4c7cf3",
  "#1fb29a",
  "#a06cf0",
  "#dcae2b",
  "#e56fb2",
  "#35aee2",
  "#7db742",
  "#7d8aa5",
  "#b5835a",
  "#5f5ac9",
];

const assigned = new Map<string, string>();

/** Returns the colour of a name, which is the same throughout the page. */
export function colourOf(name: string): string {
  const colour = assigned.get(name) ?? PALETTE[assigned.size % PALETTE.length];
  assigned.set(name, colour);
  return colour;
}

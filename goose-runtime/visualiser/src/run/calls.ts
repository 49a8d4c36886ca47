import { shortName } from "../model/summary";
import { colourOf } from "../ui/colours";

export function callName({ task, keys }: { task: string; keys: string[] }): string {
  return shortName(task) + keys.map((key) => `[${key}]`).join("");
}

/** Returns the colour that the task has in the graph. */
export function taskColour(task: string): string {
  return colourOf(shortName(task));
}

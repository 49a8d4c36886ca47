/** Joins class names: each string, and each key whose value is true. */
export function classes(...parts: (string | Record<string, boolean | undefined>)[]): string {
  return parts
    .flatMap((part) =>
      typeof part === "string" ? part : Object.keys(part).filter((key) => part[key]),
    )
    .join(" ");
}

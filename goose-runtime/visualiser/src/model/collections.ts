/** Groups items by key, with groups and items in the order in which they first appear. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Adds the amounts that are known. With none known, the sum is unknown too. */
export function sum(amounts: Iterable<number | undefined>): number | undefined {
  let total: number | undefined;
  for (const amount of amounts) {
    if (amount !== undefined) total = (total ?? 0) + amount;
  }
  return total;
}

/** Returns the greatest known amount, or 0. `Math.max(...)` overflows the stack on long lists. */
export function greatest(amounts: Iterable<number | undefined>): number {
  let most = 0;
  for (const amount of amounts) most = Math.max(most, amount ?? 0);
  return most;
}

/** Returns what a cache holds for a key, making it on first use. */
export function remembered<K extends object, V>(cache: WeakMap<K, V>, key: K, make: () => V): V {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}

// Amounts are printed as the goose command prints them: three figures, and powers of 1,000.

export const UNKNOWN = "–";

export function seconds(amount: number | undefined): string {
  if (amount === undefined) return UNKNOWN;
  if (amount >= 7200) return figures(amount / 3600, "h");
  if (amount >= 600) return figures(amount / 60, "min");
  return amount === 0 ? "0 s" : scaled(amount * 1e9, ["ns", "µs", "ms", "s"]);
}

export function bytes(amount: number | undefined): string {
  if (amount === undefined) return UNKNOWN;
  return amount < 999.5
    ? `${Math.round(amount)} B`
    : scaled(amount / 1e3, ["kB", "MB", "GB", "TB"]);
}

export function whole(amount: number | undefined): string {
  return amount === undefined ? UNKNOWN : Math.round(amount).toLocaleString("en");
}

export function count(amount: number, noun: string): string {
  return `${whole(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%`;
}

/** Returns a few round numbers in a range, for an axis. */
export function ticks(from: number, to: number, most: number): number[] {
  if (to <= from) return [from];
  const least = (to - from) / most;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, i) => (first + i) * step);
}

function scaled(amount: number, units: string[]): string {
  return amount >= 999.5 && units.length > 1
    ? scaled(amount / 1000, units.slice(1))
    : figures(amount, units[0]);
}

function figures(amount: number, unit: string): string {
  return `${amount.toFixed(amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2)} ${unit}`;
}

import { seconds, ticks } from "../model/quantities";
import type { Period } from "./lanes";

/** Labels along the foot of a plot, with a rule up from each. */
export function TimeAxis({ period: { from, to } }: { period: Period }) {
  // Three figures cannot tell the marks of a narrow period apart, so they count from its start.
  const origin = to - from < from / 10 ? from : 0;
  return (
    <div className="time-axis" aria-hidden>
      {ticks(from - origin, to - origin, 10).map((tick) => (
        <span key={tick} style={{ left: `${((tick + origin - from) / (to - from)) * 100}%` }}>
          <small>
            {origin === 0 ? seconds(tick) : tick === 0 ? seconds(origin) : `+${seconds(tick)}`}
          </small>
        </span>
      ))}
    </div>
  );
}

import { memo } from "react";
import { groupBy } from "../model/collections";
import type { Span } from "../model/document";
import { taskColour } from "./calls";
import type { Period } from "./lanes";

const WIDTH = 1000;
const THINNEST = 0.4;

/**
 * One lane's attempts, each above a line as long as its prediction. There is a path for each colour
 * and not an element for each attempt, since a run may have tens of thousands.
 */
export const Track = memo(function Track({ spans, period }: { spans: Span[]; period: Period }) {
  const x = (moment: number) =>
    Math.min(WIDTH, Math.max(0, ((moment - period.from) / (period.to - period.from)) * WIDTH));
  const bar = (start: number, end: number, top: number, height: number) => {
    if (end < period.from || start > period.to) return "";
    const length = x(end) - x(start);
    // A gap sets neighbours apart, where there is room for one.
    const width = Math.max(THINNEST, length > 3 ? length - 0.7 : length).toFixed(2);
    return `M${x(start).toFixed(2)} ${top}h${width}v${height}h-${width}z`;
  };
  const colours = groupBy(spans, ({ task, failed }) => (failed ? "var(--bad)" : taskColour(task)));
  return (
    <svg viewBox={`0 0 ${WIDTH} 100`} preserveAspectRatio="none" aria-hidden>
      {[...colours].map(([fill, own]) => (
        <g key={fill} style={{ fill }}>
          <path d={own.map(({ start, end }) => bar(start, end, 12, 62)).join("")} />
          <path
            className="predicted"
            d={own
              .map(({ start, predicted }) => predicted && bar(start, start + predicted, 79, 9))
              .filter(Boolean)
              .join("")}
          />
        </g>
      ))}
    </svg>
  );
});

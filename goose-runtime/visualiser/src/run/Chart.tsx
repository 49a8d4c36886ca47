import { useMemo, useState } from "react";
import { greatest } from "../model/collections";
import type { Curve } from "../model/document";
import { seconds, ticks } from "../model/quantities";
import { TimeAxis } from "./TimeAxis";

const WIDTH = 1000;

interface Props {
  title: string;
  /** The first is filled, and the others are lines over it. */
  series: { name: string; curve: Curve; colour: string }[];
  length: number;
  print: (amount: number) => string;
}

/** Amounts that step up and down over a run. Pointing reads them; otherwise the key has the peaks. */
export function Chart({ title, series, length, print }: Props) {
  const [moment, setMoment] = useState<number>();
  const top = greatest(series.map(({ curve }) => curve.peak)) * 1.1 || 1;
  const outlines = useMemo(
    () => series.map(({ curve }) => outline(curve, length, top)),
    [series, length, top],
  );
  const reading = ({ points, peak }: Curve) =>
    moment === undefined ? peak : (points.findLast(([time]) => time <= moment)?.[1] ?? 0);
  return (
    <section>
      <div className="line">
        <h2>{title}</h2>
        <small className="key">
          {moment === undefined ? "Peak" : `At ${seconds(moment)}`}
          {series.map(({ name, curve, colour }, i) => (
            <span key={i} className="line">
              <i className="swatch" style={{ background: colour }} />
              {name} <b>{print(reading(curve))}</b>
            </span>
          ))}
        </small>
      </div>
      <div
        className="chart-area"
        onPointerMove={({ clientX, currentTarget }) => {
          const box = currentTarget.getBoundingClientRect();
          setMoment(((clientX - box.left) / box.width) * length);
        }}
        onPointerLeave={() => setMoment(undefined)}
      >
        <TimeAxis period={{ from: 0, to: length }} />
        {ticks(0, top, 5)
          .filter(Number.isInteger)
          .map((tick) => (
            <span key={tick} className="rule" style={{ bottom: `${(tick / top) * 100}%` }}>
              <small>{print(tick)}</small>
            </span>
          ))}
        <svg viewBox={`0 0 ${WIDTH} 100`} preserveAspectRatio="none" role="img" aria-label={title}>
          {series.map(({ colour }, i) => (
            <path key={i} d={outlines[i]} stroke={colour} fill={i === 0 ? colour : "none"} />
          ))}
        </svg>
      </div>
    </section>
  );
}

function outline({ points }: Curve, length: number, top: number): string {
  const steps = points.map(
    ([time, amount]) =>
      `H${((time / length) * WIDTH).toFixed(1)}V${(100 - (amount / top) * 100).toFixed(1)}`,
  );
  return `M0 100${steps.join("")}H${WIDTH}V100`;
}

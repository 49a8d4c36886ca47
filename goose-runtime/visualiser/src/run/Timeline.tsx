import { useMemo, useState, type KeyboardEvent, type PointerEvent } from "react";
import { greatest, sum } from "../model/collections";
import type { Run, Span } from "../model/document";
import { count, percent, seconds } from "../model/quantities";
import { useKeys } from "../ui/useKeys";
import { callName, taskColour } from "./calls";
import { around, lanesOf, nearest, type Lane, type Period } from "./lanes";
import { TimeAxis } from "./TimeAxis";
import { Track } from "./Track";

/** A drag over less than this share of the width is a click. */
const LEAST_DRAG = 0.005;

/** A lane for each thread of each worker. Dragging zooms; pointing or the arrows pick an attempt. */
export function Timeline({ run }: { run: Run }) {
  const { spans, omitted } = run.timeline;
  const lanes = useMemo(() => lanesOf(spans), [spans]);
  const length = useMemo(
    () => greatest([run.seconds, ...spans.map(({ end }) => end)]) || 1,
    [run, spans],
  );
  const [period, setPeriod] = useState<Period>({ from: 0, to: length });
  const [drag, setDrag] = useState<Period>();
  const [picked, setPicked] = useState<{ lane: number; span: Span }>();
  const width = period.to - period.from;

  const zoom = (factor: number) => () => {
    setPeriod(
      around(picked ? middle(picked.span) : period.from + width / 2, width * factor, length),
    );
  };
  useKeys({ "+": zoom(0.5), "-": zoom(2), "0": zoom(Infinity) });

  function momentAt({ clientX, currentTarget }: PointerEvent): number {
    const box = currentTarget.getBoundingClientRect();
    return period.from + Math.min(1, Math.max(0, (clientX - box.left) / box.width)) * width;
  }

  function endDrag() {
    const dragged = drag ? Math.abs(drag.to - drag.from) : 0;
    if (drag && dragged > width * LEAST_DRAG)
      setPeriod(around((drag.from + drag.to) / 2, dragged, length));
    setDrag(undefined);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (!event.key.startsWith("Arrow") || lanes.length === 0) return;
    event.preventDefault();
    const next = picked ? step(lanes, picked, event.key) : { lane: 0, span: lanes[0].spans[0] };
    setPicked(next);
    if (next.span.end < period.from || next.span.start > period.to) {
      setPeriod(around(middle(next.span), width, length));
    }
  }

  const cover = (from: number, to: number) => ({
    left: `${((Math.min(from, to) - period.from) / width) * 100}%`,
    width: `${(Math.abs(to - from) / width) * 100}%`,
  });

  return (
    <section>
      <div className="line">
        <h2>Workers</h2>
        <small className="key">
          <i className="actual" /> actual <i className="predicted" /> predicted{" "}
          <i className="failed" /> failed
        </small>
        <button aria-label="Zoom in" onClick={zoom(0.5)}>
          +
        </button>
        <button aria-label="Zoom out" disabled={width >= length} onClick={zoom(2)}>
          −
        </button>
        <button disabled={width >= length} onClick={zoom(Infinity)}>
          Whole run
        </button>
      </div>
      <div
        className="timeline"
        role="group"
        aria-label="Timeline"
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        {lanes.map((lane, i) => (
          <div key={i} className="lane" style={{ height: lanes.length > 8 ? 22 : 44 }}>
            <span className="line" title={`${lane.worker}, ${lane.thread}`}>
              <b>{lane.worker !== lanes[i - 1]?.worker && lane.worker}</b>
              <small>{lane.thread}</small>
            </span>
            <div
              className="track"
              onPointerDown={(event) => {
                event.currentTarget.setPointerCapture(event.pointerId);
                setDrag({ from: momentAt(event), to: momentAt(event) });
              }}
              onPointerMove={(event) => {
                if (drag) setDrag({ ...drag, to: momentAt(event) });
                else setPicked({ lane: i, span: nearest(lane, momentAt(event)) });
              }}
              onPointerUp={endDrag}
            >
              <Track spans={lane.spans} period={period} />
              {picked?.lane === i && (
                <i className="picked" style={cover(picked.span.start, picked.span.end)} />
              )}
              {drag && <i className="dragged" style={cover(drag.from, drag.to)} />}
            </div>
            {omitted === 0 && (
              <small>
                {percent((sum(lane.spans.map(({ start, end }) => end - start)) ?? 0) / length)} busy
              </small>
            )}
          </div>
        ))}
        <TimeAxis period={period} />
      </div>
      <p className="line readout" role="status">
        {picked ? (
          <Attempt span={picked.span} />
        ) : (
          <small>Point at an attempt to read it, or drag across a period to zoom.</small>
        )}
      </p>
      {omitted > 0 && (
        <small>
          The report leaves out {count(omitted, "attempt")}, which would fill some of the gaps.
        </small>
      )}
    </section>
  );
}

function Attempt({ span }: { span: Span }) {
  return (
    <>
      <i className="swatch" style={{ background: taskColour(span.task) }} />
      <b>{callName(span)}</b>
      <span>
        {span.failed ? "failed after" : "took"} {seconds(span.end - span.start)}
        {span.predicted !== undefined && `, predicted ${seconds(span.predicted)}`}
      </span>
      <small>
        began at {seconds(span.start)} on {span.worker}
      </small>
    </>
  );
}

function middle({ start, end }: Span): number {
  return (start + end) / 2;
}

function step(lanes: Lane[], from: { lane: number; span: Span }, key: string) {
  if (key === "ArrowUp" || key === "ArrowDown") {
    const lane = from.lane + (key === "ArrowUp" ? -1 : 1);
    return lane in lanes ? { lane, span: nearest(lanes[lane], middle(from.span)) } : from;
  }
  const { spans } = lanes[from.lane];
  const position = spans.indexOf(from.span) + (key === "ArrowLeft" ? -1 : 1);
  return position in spans ? { lane: from.lane, span: spans[position] } : from;
}

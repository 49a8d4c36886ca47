import { useMemo, useState } from "react";
import { Explorer } from "../graph/Explorer";
import { sum } from "../model/collections";
import type { Explanation } from "../model/document";
import { graphAfter } from "../model/plan";
import { bytes, count, seconds } from "../model/quantities";
import { useKeys } from "../ui/useKeys";
import { keepInView } from "./keepInView";
import { Pipelines } from "./Pipelines";

/** The pipelines that an optimiser tried, and the graph after any step of any of them. */
export function PlanView({ explanation }: { explanation: Explanation }) {
  const { pipelines: tried, chosen, graph } = explanation;
  const pipelines = useMemo(() => [tried[chosen], ...tried.toSpliced(chosen, 1)], [tried, chosen]);
  const endOf = (pipeline: number) => ({ pipeline, step: pipelines[pipeline].steps.length - 1 });
  const [{ pipeline, step }, setPlace] = useState(endOf(0));
  const { steps } = pipelines[pipeline];
  const root = useMemo(() => graphAfter(steps[step], graph), [steps, step, graph]);

  const showPipeline = (next: number) => {
    if (next in pipelines) setPlace(endOf(next));
  };
  const showStep = (next: number) => {
    if (next in steps) setPlace({ pipeline, step: next });
  };
  const back = () => showStep(step - 1);
  const forward = () => showStep(step + 1);
  useKeys({
    "[": back,
    "]": forward,
    "{": () => showPipeline(pipeline - 1),
    "}": () => showPipeline(pipeline + 1),
  });

  return (
    <>
      <Pipelines pipelines={pipelines} shown={pipeline} onShow={showPipeline} />
      <nav className="stepper" aria-label="Steps">
        <button aria-label="Previous step" disabled={step === 0} onClick={back}>
          ‹
        </button>
        <button aria-label="Next step" disabled={step === steps.length - 1} onClick={forward}>
          ›
        </button>
        <ol>
          {steps.map(({ pass, jobs, prediction }, i) => (
            <li key={`${pipeline} ${i}`} ref={i === step ? keepInView : undefined}>
              <button aria-current={i === step && "step"} onClick={() => showStep(i)}>
                <strong>{pass}</strong>
                <small>
                  {count(jobs.length, "job")}
                  {prediction.makespan !== undefined && ` · ${seconds(prediction.makespan)}`}
                </small>
              </button>
            </li>
          ))}
        </ol>
        <small>{describe(explanation.cluster)}</small>
      </nav>
      <Explorer root={root} />
    </>
  );
}

function describe({ workers, overhead, bandwidth }: Explanation["cluster"]): string {
  return [
    count(sum(workers.map((pool) => pool.count)) ?? 0, "worker"),
    overhead && `${seconds(overhead)} a job`,
    bandwidth && `${bytes(bandwidth)}/s`,
  ]
    .filter(Boolean)
    .join(" · ");
}

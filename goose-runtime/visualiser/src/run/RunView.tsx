import { useState } from "react";
import { Explorer } from "../graph/Explorer";
import { sum } from "../model/collections";
import type { Run } from "../model/document";
import { bytes, seconds, whole } from "../model/quantities";
import { Facts, known } from "../ui/Facts";
import { Table } from "../ui/Table";
import { useKeys } from "../ui/useKeys";
import { callName } from "./calls";
import { Profile } from "./Profile";
import { Storage } from "./Storage";
import { Timeline } from "./Timeline";

const TABS = ["Timeline", "Graph", "Storage"];

/** What a run did, beside what was predicted. */
export function RunView({ run }: { run: Run }) {
  const [tab, setTab] = useState(0);
  const turn = (by: number) => () => setTab((tab + by + TABS.length) % TABS.length);
  useKeys({ "[": turn(-1), "]": turn(1) });
  const { storage, tolerated } = run;

  return (
    <>
      <div className="overview">
        <Facts
          className="figures"
          facts={[
            ["Took", seconds(run.seconds)],
            ["Predicted", known(run.predictedSeconds, seconds) ?? "no history"],
            ["Time in tasks", seconds(sum(run.profile.map((entry) => entry.seconds)))],
            ["Calls", whole(sum(run.profile.map((entry) => entry.calls)) ?? 0)],
            ["Peak storage", storage.bytes.peak > 0 ? bytes(storage.bytes.peak) : undefined],
            ["Spilled", storage.spilledBytes > 0 ? bytes(storage.spilledBytes) : undefined],
            ["Tolerated failures", tolerated.length > 0 ? whole(tolerated.length) : undefined],
          ]}
        />
        <nav className="tabs" aria-label="Views">
          {TABS.map((name, i) => (
            <button key={name} aria-current={i === tab} onClick={() => setTab(i)}>
              {name}
            </button>
          ))}
        </nav>
      </div>
      {TABS[tab] === "Timeline" && (
        <div className="panels">
          <Timeline run={run} />
          <Profile run={run} />
          {tolerated.length > 0 && (
            <section>
              <h2>Tolerated failures</h2>
              <Table
                label="Tolerated failures"
                rows={tolerated}
                columns={[
                  { title: "Call", cell: callName },
                  { title: "Cause", cell: ({ cause }) => cause },
                ]}
              />
            </section>
          )}
        </div>
      )}
      {TABS[tab] === "Graph" && <Explorer root={run.graph} />}
      {TABS[tab] === "Storage" && <Storage run={run} />}
    </>
  );
}

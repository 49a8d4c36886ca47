import "@xyflow/react/dist/base.css";
import "./ui/ui.css";
import { StrictMode, useMemo } from "react";
import { createRoot } from "react-dom/client";
import { Explorer } from "./graph/Explorer";
import "./graph/graph.css";
import { readDocument } from "./model/document";
import { PlanView } from "./plan/PlanView";
import "./plan/plan.css";
import { RunView } from "./run/RunView";
import "./run/run.css";
import { Failure } from "./ui/Failure";
import { Header } from "./ui/Header";

function App({ json }: { json: string }) {
  const { kind, source, content } = useMemo(() => readDocument(json), [json]);
  return (
    <>
      <Header kind={kind} source={source} />
      <main>
        {kind === "graph" && <Explorer root={content} />}
        {kind === "explanation" && <PlanView explanation={content} />}
        {kind === "run" && <RunView run={content} />}
      </main>
    </>
  );
}

const json = document.getElementById("document")?.textContent ?? "";
createRoot(document.body).render(
  <StrictMode>
    <Failure>
      <App json={json} />
    </Failure>
  </StrictMode>,
);

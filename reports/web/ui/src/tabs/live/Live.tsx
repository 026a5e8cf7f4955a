import { Empty } from "../../components/States";
import { Toggle, useChoice } from "../../components/Toggle";
import { useRoute } from "../../lib/route";
import { useChosenAgent, views } from "./address";
import { AgentPanel } from "./agent/AgentPanel";
import { Diff } from "./diff/Diff";
import { Insights } from "./insights/Insights";
import { SessionLinks } from "./terminal/SessionLinks";
import { Terminal } from "./terminal/Terminal";

export function Live() {
  const { id, at, other } = useRoute().params;
  const view = useChoice("view", views);
  const agentId = useChosenAgent();
  if (!id) return <Empty title="Choose a session" />;
  return (
    <>
      <SessionLinks sessionId={id} />
      <Toggle param="view" choices={views} />
      {view === "insights" && <Insights sessionId={id} at={at} />}
      {view === "diff" && <Diff a={id} b={other} />}
      {view === "terminal" && <Terminal sessionId={id} />}
      {agentId !== undefined && (
        <aside class="card" aria-label="Agent" style={{ width: "420px" }}>
          <AgentPanel sessionId={id} agentId={agentId} at={at} />
        </aside>
      )}
    </>
  );
}

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { hint } from "../../components/Hint";
import { Icon } from "../../components/Icon";
import { Money, qualifications } from "../../components/Money";
import { Name } from "../../components/Name";
import { Empty, Load } from "../../components/States";
import { useChoice } from "../../components/Toggle";
import { baseName, count } from "../../lib/format";
import { go, link, linkHere, sessionLink, useRoute } from "../../lib/route";
import { agentLink, useChosenAgent, views } from "./address";
import { AgentPanel } from "./agent/AgentPanel";
import { Diff } from "./diff/Diff";
import { Insights } from "./insights/Insights";
import { StateMark, TeamBadge } from "./parts";
import { Replay } from "./Replay";
import { arrange, type History, type Moment, reduce, type Tally } from "./reducer";
import { Scrubber } from "./Scrubber";
import { TimeScale } from "./scale";
import { Topology } from "./Topology";
import { SessionLinks } from "./terminal/SessionLinks";
import { Terminal } from "./terminal/Terminal";
import { Timeline } from "./timeline/Timeline";
import { agentName, type Trace } from "./trace";
import { useTrace } from "./useTrace";

/** What each view of a session is drawn from. */
export interface ViewProps {
  trace: Trace;
  history: History;
  moment: Moment;
  scale: TimeScale;
  /** Moves the scrubber. Infinity is the present. */
  seek: (at: number) => void;
}

export function Session({ id }: { id: string }) {
  return (
    <div class="live-session">
      <Load result={useTrace(id)} height={480}>
        {(trace) => <Views trace={trace} />}
      </Load>
    </div>
  );
}

function Views({ trace }: { trace: Trace }) {
  const view = useChoice("view", views);
  const { other } = useRoute().params;
  const { at, settled, seek } = useScrubbing();
  const scale = useMemo(() => new TimeScale(trace.events), [trace.events]);
  const history = useMemo(() => arrange(trace), [trace]);
  const moment = reduce(history, at, Date.now());
  const props = { trace, history, moment, scale, seek };
  const id = trace.session.session_id;
  const hasMoments = view !== "diff" && view !== "terminal";

  return (
    <>
      <Header {...props} />
      <div class="live-nav">
        <nav class="live-views" aria-label="Views">
          {views.map((name) => (
            <a key={name} href={linkHere({ view: name })} aria-current={name === view ? "page" : undefined}>
              {name}
            </a>
          ))}
        </nav>
        <div class="live-links">
          <a class="button" href={sessionLink(id)}>
            Cost by message
          </a>
          <SessionLinks sessionId={id} />
        </div>
      </div>
      {hasMoments && <Scrubber {...props} />}
      <div class="live-body">
        <div class="live-view">
          {view === "topology" && <Topology {...props} />}
          {view === "timeline" && <Timeline {...props} />}
          {view === "replay" && <Replay {...props} />}
          {view === "insights" && <Insights sessionId={id} at={settled} />}
          {view === "diff" && <Diff a={id} b={other} />}
          {view === "terminal" && <Terminal sessionId={id} />}
        </div>
        {hasMoments && <Panel {...props} settled={settled} />}
      </div>
    </>
  );
}

const settleMs = 150;
const maxUnsettledMs = 1000;

/**
 * The scrubber's moment. The address, and with it the views that ask the server, follow
 * once it rests, since a browser limits how often an address may change.
 */
function useScrubbing() {
  const addressed = Date.parse(useRoute().params.at ?? "");
  const settledAt = Number.isNaN(addressed) ? Infinity : addressed;
  const [moving, setMoving] = useState<number>();
  const writtenAt = useRef(0);
  const text = (at: number) => (at === Infinity ? undefined : new Date(at).toISOString());

  useLayoutEffect(() => {
    if (moving === undefined) return;
    if (moving === settledAt) return setMoving(undefined);
    const write = () => {
      writtenAt.current = Date.now();
      go(linkHere({ at: text(moving) }), { replace: true });
    };
    if (Date.now() - writtenAt.current > maxUnsettledMs) write();
    const timer = setTimeout(write, settleMs);
    return () => clearTimeout(timer);
  }, [moving, settledAt]);

  return { at: moving ?? settledAt, settled: text(settledAt), seek: setMoving };
}

function Header({ trace: { session }, moment: { at, agents, total, isLive } }: ViewProps) {
  const running = [...agents.values()].filter(({ state }) => state === "running").length;
  const figures = {
    Agents: running ? `${count(running)} of ${count(agents.size)} running` : count(agents.size),
    Turns: count(total.turns),
    Calls: count(total.calls),
    Failed: <span class={total.failures ? "bad" : undefined}>{count(total.failures)}</span>,
    Cost: <Cost of={total} />,
  };
  return (
    <header class="live-header">
      <div class="live-title">
        <p class="muted">
          <a href={link("live")}>All sessions</a> / <span class="mono">{session.short_id}</span>
          {isLive && at === Infinity && <span class="badge good">live</span>}
        </p>
        <h2 title={session.title}>{session.title || "(no prompt)"}</h2>
        <p class="muted">
          <Name dimension="tool" value={session.tool} />
          <span title={session.project}>{baseName(session.project)}</span>
          {session.branch && <span class="mono">{session.branch}</span>}
        </p>
      </div>
      <dl aria-label="Totals">
        {Object.entries(figures).map(([label, figure]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
    </header>
  );
}

function Cost({ of }: { of: Tally }) {
  if (!of.turns && of.cost_usd === null) return <span class="muted">–</span>;
  const notes = qualifications(of).join(" ");
  const mark = of.estimated_cost_usd ? "estimated" : notes ? "incomplete" : "measured";
  return (
    <>
      <Money of={of} />
      {of.cost_usd !== null && (
        <span class={notes ? "badge warn" : "badge muted"} {...hint(notes || "Logged tokens at API list prices.")}>
          {mark}
        </span>
      )}
    </>
  );
}

function Panel({ trace, moment, settled }: ViewProps & { settled?: string }) {
  const chosen = useChosenAgent();
  const panel = useRef<HTMLElement>(null);
  const opener = useRef<HTMLElement>(null);

  // Focus goes to the panel, and then back to where it came from.
  useLayoutEffect(() => {
    if (chosen !== undefined) opener.current = document.activeElement as HTMLElement | null;
    (chosen === undefined ? opener : panel).current?.focus({ preventScroll: true });
  }, [chosen]);
  if (chosen === undefined) return null;

  // An agent that was chosen before its log began is known by its call.
  const agent = trace.agents.find(({ agent_id, spawn_call_id }) =>
    [agent_id, `call:${spawn_call_id}`].includes(chosen),
  );
  const now = agent && moment.agents.get(agent.agent_id);
  return (
    <aside
      ref={panel}
      class="card live-panel"
      aria-label="Agent"
      tabIndex={-1}
      onKeyDown={(event) => event.key === "Escape" && go(agentLink(undefined))}
    >
      <header>
        {now && <StateMark state={now.state} />}
        <h2>{agent ? agentName(agent) : "Agent"}</h2>
        {agent?.is_team && <TeamBadge />}
        <span class="muted" title={agent?.description}>
          {agent?.description}
        </span>
        <a href={agentLink(undefined)} aria-label="Close">
          <Icon path="M4 4l8 8M12 4l-8 8" />
        </a>
      </header>
      {!agent ? (
        <Empty title="This session has no such agent" />
      ) : !now ? (
        <Empty title="Not yet spawned">This agent began after the scrubber's moment.</Empty>
      ) : !agent.last_at ? (
        <Empty title="This agent has no log">
          {agent.depth ? "Only the call that spawned it is known." : "Only its subagents have."}
        </Empty>
      ) : (
        <AgentPanel sessionId={trace.session.session_id} agentId={agent.agent_id} at={settled} />
      )}
    </aside>
  );
}

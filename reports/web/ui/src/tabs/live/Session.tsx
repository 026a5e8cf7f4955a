import { useMemo } from "preact/hooks";
import { Load } from "../../components/States";
import { useChoice } from "../../components/Toggle";
import { hasTerminal } from "../../lib/live";
import { linkHere, useRoute } from "../../lib/route";
import { useSignal } from "../../lib/signal";
import { views } from "./address";
import { AgentFrame } from "./agent/Frame";
import { Diff } from "./diff/Diff";
import { Header } from "./Header";
import { Insights } from "./insights/Insights";
import { Replay } from "./Replay";
import { arrange, type History, type Moment, reduce } from "./reducer";
import { Scrubber } from "./Scrubber";
import { SessionLinks } from "./SessionLinks";
import { TimeScale } from "./scale";
import { Topology } from "./Topology";
import { Terminal } from "./terminal/Terminal";
import { Timeline } from "./timeline/Timeline";
import type { Trace } from "./trace";
import { useScrubbing } from "./useScrubbing";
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
  const isTerminalOffered = useSignal(hasTerminal) || view === "terminal";
  const offered = views.filter((name) => name !== "terminal" || isTerminalOffered);
  const hasMoments = view !== "diff" && view !== "terminal";

  return (
    <>
      <Header {...props} />
      <div class="live-nav">
        <nav class="live-views" aria-label="Views">
          {offered.map((name) => (
            <a key={name} href={linkHere({ view: name })} aria-current={name === view ? "page" : undefined}>
              {name}
            </a>
          ))}
        </nav>
        <SessionLinks sessionId={id} />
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
        {hasMoments && <AgentFrame {...props} settled={settled} />}
      </div>
    </>
  );
}

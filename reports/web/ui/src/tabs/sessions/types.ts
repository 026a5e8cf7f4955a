import type { Call } from "../../lib/actions";
import type { CallCount, Usage } from "../../lib/reports";

export interface Session extends Usage {
  session_id: string;
  short_id: string;
  title: string;
  tool: string;
  project: string;
  branch?: string;
  forked_from?: string;
  models: string[];
  started_at: string;
  ended_at: string;
  duration_ms: number;
  subagents: number;
}

export interface SessionList {
  rows: Session[];
  offset: number;
  sessions: number;
  total: Usage;
  sessionless?: Usage;
}

export interface Agent extends Usage, CallCount {
  /** Empty for the main thread. */
  agent_id: string;
  depth: number;
  agent_type?: string;
  description?: string;
}

interface Event {
  occurred_at: string;
  agent_id?: string;
  model?: string;
  text?: string;
  context_tokens?: number;
  tool_calls?: Omit<Call, "project">[];
}

interface Turn extends Event, Usage {
  kind: "turn" | "side_calls";
}

export type Step = Turn | (Event & { kind: "prompt" | "compaction" | "api_error" | "reply" | "tool_calls" });

export interface NumberedTurn extends Usage {
  number: number;
  occurred_at: string;
  context_tokens: number;
}

export interface KindRow extends CallCount {
  kind: string;
}

export interface SessionDetail {
  session: Session;
  agents: Agent[];
  rows: Step[];
  page: {
    steps: number;
    offset: number;
    found?: number;
    kinds: KindRow[];
    largest_prompt?: NumberedTurn;
    context: NumberedTurn[];
  };
}

export const usageOf = (step: Step): Usage | undefined => ("cost_usd" in step ? step : undefined);

export const agentName = (agent?: Agent) => (agent?.agent_id === "" ? "main" : (agent?.agent_type ?? "subagent"));

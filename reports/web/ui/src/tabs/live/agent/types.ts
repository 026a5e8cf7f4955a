// An agent and its calls, as reports/work.go and reports/agent.go define them.

import type { Usage } from "../../../lib/reports";
import type { Agent } from "../trace";

export interface SessionLabel {
  session_id: string;
  short_id: string;
  title: string;
  tool: string;
  project: string;
  started_at: string;
}

export interface WorkAgent extends Agent, Usage {
  number: number;
  models: string[];
  tool_calls: number;
  failed_tool_calls: number;
}

export interface WorkCall {
  event_id: number;
  occurred_at: string;
  agent_id: string;
  name: string;
  kind: string;
  target: string;
  status?: "ok" | "failed";
  duration_ms: number | null;
}

export interface Message {
  event_id: number;
  occurred_at: string;
  role: "prompt" | "reply";
  text: string;
  tool_calls_after: number;
}

export interface TouchedFile {
  path: string;
  reads: number;
  changes: number;
}

export interface FullText {
  text: string;
  origin: "store" | "log" | "excerpt";
}

export interface AgentReport {
  session: SessionLabel;
  agent: WorkAgent;
  brief: { summary: string; model: string; is_outdated?: boolean } | null;
  prompt: FullText | null;
  result: FullText | null;
  trace?: WorkCall[];
  thread?: Message[];
  files?: TouchedFile[];
  counts: Record<string, number | undefined>;
}

// As reports/insights.go and package insight define them. What is unknown is null.

import type { Usage } from "../../../lib/reports";
import type { SessionLabel, WorkAgent, WorkCall } from "../agent/types";

export interface PathPart {
  agent_id: string;
  /** Absent for the model. */
  tool_name?: string;
  kind: string;
  duration_ms: number;
  share: number;
}

export interface CriticalPath {
  working_ms: number;
  idle_ms: number;
  bottleneck: PathPart;
  parts: PathPart[];
  slowest_calls: WorkCall[];
}

export interface Fluency extends Record<"success" | "recovery" | "flow" | "parallelism", number | null> {
  score: number;
  grade: string;
}

export interface Baseline extends Record<"duration_ms" | "tool_calls" | "cost_usd", { median: number } | null> {
  samples: number;
  estimated_runs: number;
  p95_tool_latency_ms: number | null;
  error_rate: number | null;
}

export interface TypeBaseline extends Baseline {
  agent_type: string;
  tool_pairs: string[];
}

export interface ScoredAgent extends WorkAgent {
  duration_ms: number | null;
  critical_ms: number;
  baseline: Baseline;
  health: {
    status: "green" | "yellow" | "red" | "calibrating";
    score: number | null;
    badge?: "fast" | "slow";
    duration_z: number | null;
    notes?: string[];
  };
}

export interface Alert {
  kind: "loop" | "failures" | "hung_call";
  is_ongoing: boolean;
  calls: number;
  started_at: string;
  last_call: WorkCall;
}

export type Outcome = "retried_succeeded" | "retried_failed" | "no_retry";

export interface Setback {
  outcome: Outcome;
  attempts: number;
  duration_ms: number | null;
  call: WorkCall;
}

export interface Report {
  session: SessionLabel;
  critical_path: CriticalPath | null;
  fluency: Fluency | null;
  agents: ScoredAgent[];
  alerts: Alert[];
  alert_count: number;
  recovery: Record<Outcome, number> & { rows: Setback[] };
  parallelism_gaps: { agent_ids: string[]; duration_ms: number; saving_ms: number }[];
  total: Usage;
}

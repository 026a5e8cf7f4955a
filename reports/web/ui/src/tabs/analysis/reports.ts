import type { Amount, Usage } from "../../lib/reports";

export interface EarlierPeriod {
  since: string;
  until: string;
  predates_history: boolean;
  late_tools: string[];
}

export interface Headline extends Usage {
  effective_usd_per_million: number | null;
  cache_efficacy: number | null;
  long_context_turns: number;
  long_context_surcharge_usd: number | null;
}

export interface Month extends Amount {
  month: string;
  budget_usd: number | null;
  budget_used: number | null;
  projected_usd: number | null;
}

export interface TopSession extends Amount {
  session_id: string;
  title: string;
  project: string;
  started_at: string;
  model: string;
  turns: number;
  badges: string[];
}

export interface Subscription {
  tool: string;
  fee_usd: number;
  value_usd: number | null;
  estimated_value_usd: number;
  is_floor: boolean;
}

export interface AnalysisReport {
  earlier_period: EarlierPeriod;
  total: Headline;
  previous: Headline;
  change: number | null;
  month: Month;
  waste: { stale_reads: number; cost_usd: number | null };
  top_sessions: TopSession[];
  badge_meanings: Record<string, string>;
  subscriptions: Subscription[];
}

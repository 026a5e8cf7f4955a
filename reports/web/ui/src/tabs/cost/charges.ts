import type { Usage } from "../../lib/reports";

export interface Charge {
  cost_usd: number;
  estimated_cost_usd?: number;
  resent_usd?: number;
  calls?: number;
  tokens?: number;
}

/** A cause, or one of its items. */
export interface Part extends Charge {
  key: string;
  label?: string;
  is_rest?: boolean;
  items?: Part[];
}

export interface WhyReport {
  rows: Part[];
  total: Usage;
}

export interface ChargedTurn extends Charge {
  turn_key: string;
  occurred_at: string;
  session_id: string;
  project: string;
  model: string;
}

/** A part's name. The end of a long path says most. */
export const partName = ({ key, label }: Part) =>
  label ?? (key.replace(/^\/.+(\/[^/]+\/[^/]+\/[^/]+)$/, "…$1") || "(none)");

// The parts of the API's answers that several tabs read. Package reports defines each field.

export interface Period {
  since?: string;
  until?: string;
  timezone: string;
  history_from?: string;
  history_to?: string;
}

/** A cost, with what qualifies it. */
export interface Amount {
  cost_usd: number | null;
  estimated_cost_usd?: number;
  unrecorded_turns?: number;
  unpriced_tokens?: number;
  unpriced_models?: string[];
  caveats?: string[];
  is_floor?: boolean;
}

export interface Usage extends Amount {
  turns: number;
  input_tokens: number;
  cache_read_tokens: number;
  cache_write_5m_tokens: number;
  cache_write_1h_tokens: number;
  output_tokens: number;
  reasoning_tokens: number;
  side_call_cost_usd: number;
}

export interface CostRow extends Usage {
  key: string;
  keys: string[];
}

export interface Cost {
  period: Period;
  rows: CostRow[];
  total: Usage;
}

export type Dimension = "model" | "project" | "tool";

export const totalTokens = (usage: Usage) =>
  usage.input_tokens +
  usage.cache_read_tokens +
  usage.cache_write_5m_tokens +
  usage.cache_write_1h_tokens +
  usage.output_tokens;

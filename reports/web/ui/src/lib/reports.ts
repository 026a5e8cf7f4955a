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
  group_by: string[];
  rows: CostRow[];
  total: Usage;
}

/** What says whose work it is. */
export const owners = ["team", "user", "machine", "account"] as const;

export const dimensions = ["tool", "project", "model", ...owners] as const;

export type Dimension = (typeof dimensions)[number];

/** Makes a record with a value for each dimension. */
export const byDimension = <T>(value: () => T) =>
  Object.fromEntries(dimensions.map((dimension) => [dimension, value()])) as Record<Dimension, T>;

export const totalTokens = (usage: Usage) =>
  usage.input_tokens +
  usage.cache_read_tokens +
  usage.cache_write_5m_tokens +
  usage.cache_write_1h_tokens +
  usage.output_tokens;

/** Whether the log has no token counts for any of the turns. */
export const isUnrecorded = (usage: Usage) => Boolean(usage.unrecorded_turns) && !totalTokens(usage);

/** Adds amounts, and keeps what qualifies them. The sum is unknown if every part is. */
export function addAmounts(parts: Amount[]): Amount {
  const isUnknown = parts.length > 0 && parts.every((part) => part.cost_usd === null);
  return {
    cost_usd: isUnknown ? null : sum(parts, (part) => part.cost_usd),
    estimated_cost_usd: sum(parts, (part) => part.estimated_cost_usd),
    unrecorded_turns: sum(parts, (part) => part.unrecorded_turns),
    unpriced_tokens: sum(parts, (part) => part.unpriced_tokens),
    is_floor: parts.some((part) => part.is_floor),
    unpriced_models: parts.flatMap((part) => part.unpriced_models ?? []),
  };
}

export const sum = <T>(items: T[], value: (item: T) => number | null | undefined) =>
  items.reduce((total, item) => total + (value(item) ?? 0), 0);

export interface CallCount {
  tool_calls: number;
  failed_tool_calls: number;
}

export interface DayActivity extends CallCount {
  day: string;
  tool: string;
  kind: string;
}

export interface Work extends CallCount, Usage {
  sessions: number;
}

export interface ToolActivity extends Work {
  tool: string;
  first_at: string;
  last_at: string;
}

export interface Activity {
  period: Period;
  rows: DayActivity[];
  tools: ToolActivity[];
  hours: (Usage & { weekday: number; hour: number })[];
  total: Work;
  last_24_hours: CallCount;
}

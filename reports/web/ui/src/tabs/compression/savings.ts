// What /api/compression answers. docs/compression.md defines each figure.

import { amountText } from "../../components/Money";
import { bytes } from "../../lib/format";
import { type Amount, addAmounts, type Period } from "../../lib/reports";

export type Layer = "shell" | "conversation";

export interface Savings {
  results: number;
  original_bytes: number;
  sent_bytes: number;
  fetches: number;
  fetched_bytes: number;
  saved_bytes: number;
  saved_tokens: number;
  saved_usd: number | null;
  resent_usd: number;
  uncosted_results: number;
  unpriced_models?: string[];
}

export interface Row extends Savings {
  layer: Layer;
  model: string;
  day: string;
}

export interface Report {
  period: Period;
  enabled: Record<Layer, boolean>;
  layers: Row[];
  rows: Row[];
  days: Row[];
  total: Savings;
}

export const layerTitles: Record<Layer, string> = { shell: "Command output", conversation: "Conversation" };

/** The dollars of some savings: ~ as all are estimates, and + if they leave some out. */
export function savedText(...parts: Savings[]): string {
  const amounts = parts.map(
    ({ saved_usd, unpriced_models, uncosted_results }): Amount => ({
      cost_usd: saved_usd,
      unpriced_models,
      is_floor: uncosted_results > 0,
    }),
  );
  const text = amountText(addAmounts(amounts));
  return text.includes("$") ? `~${text}` : text;
}

/** Savings fall below zero when more is fetched than was left out. */
export const signedBytes = (n: number) => (n < 0 ? `-${bytes(-n)}` : bytes(n));

export const shareOf = (savings: Savings) => savings.saved_bytes / (savings.original_bytes || 1);

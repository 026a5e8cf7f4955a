import type { CallCount } from "./reports";
export const kinds = ["read", "edit", "write", "command", "search", "web", "mcp", "spawn", "other"];

/** What the reports actions and session both say of a tool call, with its project. */
export interface Call {
  call_id: string;
  occurred_at: string;
  project: string;
  name: string;
  kind: string;
  target?: string;
  status?: "ok" | "failed" | null;
  exit_code?: number | null;
  duration_ms?: number | null;
  result_bytes: number | null;
}

export interface Action extends Call {
  action_id: number;
  tool: string;
  session_id: string;
  detail?: string;
  first_line?: number;
  last_line?: number;
  output_excerpt?: string;
}

export interface ActionPage {
  rows: Action[];
  kinds: (CallCount & { kind: string })[];
  total: CallCount;
}

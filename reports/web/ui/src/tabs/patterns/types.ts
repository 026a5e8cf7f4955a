export interface Evidence {
  project: string;
  count: number;
  sessions: number;
  tools: string[];
  last_at: string;
}

/** Paths are relative to the project. */
export interface Pattern extends Evidence {
  files?: string[];
  command?: string;
  share: number | null;
  edits?: number;
}

export type PatternList =
  "hot_files" | "co_changes" | "common_commands" | "edit_test_pairs" | "onboarding_sequences" | "cross_tool_files";

export interface ProjectPatterns extends Record<PatternList, Pattern[] | null> {
  project: string;
  sessions: number;
}

export interface Correction extends Evidence {
  failed: string;
  worked: string;
  error?: string;
}

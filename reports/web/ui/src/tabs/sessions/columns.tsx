import { costColumn, turnsColumn } from "../../components/columns";
import type { Column } from "../../components/Table";
import { compact } from "../../lib/format";
import { totalTokens, type Usage } from "../../lib/reports";
import { Unknown } from "../actions/calls";

// These lists are paged or in an order of their own, so a header must not sort them.
export const turns = { ...turnsColumn, sort: undefined };
export const cost = { ...costColumn, sort: undefined };

/** Whether the log has no token counts for any of the turns. */
export const isUnrecorded = (usage: Usage) => Boolean(usage.unrecorded_turns) && !totalTokens(usage);

export const usageColumns: Column<Usage>[] = [
  turns,
  {
    label: "Tokens",
    definition: "All tokens sent and received.",
    formula: "input + cache read + cache write + output",
    numeric: true,
    cell: (usage) => (isUnrecorded(usage) ? <Unknown /> : compact(totalTokens(usage))),
  },
  cost,
];

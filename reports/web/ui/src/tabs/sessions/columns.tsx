import { Unknown } from "../../components/calls";
import { costColumn, turnsColumn } from "../../components/columns";
import type { Column } from "../../components/Table";
import { compact } from "../../lib/format";
import { isUnrecorded, totalTokens, type Usage } from "../../lib/reports";

// These lists are paged or in an order of their own, so a header must not sort them.
export const turns = { ...turnsColumn, sort: undefined };
export const cost = { ...costColumn, sort: undefined };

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

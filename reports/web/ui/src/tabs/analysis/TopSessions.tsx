import { costColumn, turnsColumn } from "../../components/columns";
import { hint } from "../../components/Hint";
import { Name } from "../../components/Name";
import { NothingSelected } from "../../components/States";
import { type Column, Table } from "../../components/Table";
import { baseName, moment } from "../../lib/format";
import { sessionLink } from "../../lib/route";
import type { TopSession } from "./reports";
import { SessionTitle } from "./SessionTitle";

const badges: Record<string, string> = {
  many_turns: "It took at least 30 turns.",
  large_prompt: "Its mean prompt was at least 100,000 tokens.",
  dear_model: "Its output cost at least $20 per million tokens.",
  lc_tier: "The long-context surcharge was at least 5% of its cost.",
  cache_misses: "At least 15% of its prompt tokens missed the cache.",
  subagents: "Subagents were at least 33% of its cost.",
};

const columns: Column<TopSession>[] = [
  {
    label: "Session",
    definition: "The sessions that cost most in the period.",
    formula: "its title, or else its id",
    wide: true,
    cell: (row) => <SessionTitle {...row} />,
  },
  {
    label: "Badges",
    definition: "What sets it apart from the other dear sessions.",
    formula: "measure ≥ the badge's floor, and ≥ 1.5 × the median of the 20 dearest",
    cell: (row) =>
      row.badges.map((badge) => (
        <button key={badge} type="button" class="plain help badge-button" {...hint(badges[badge] ?? badge)}>
          <span class="badge muted">{badge.replace("_", " ")}</span>
        </button>
      )),
  },
  {
    label: "Project",
    definition: "Where it worked.",
    formula: "the git root of its folder",
    cell: (row) => <span title={row.project}>{baseName(row.project)}</span>,
  },
  {
    label: "Model",
    definition: "Its main model.",
    formula: "the model of its dearest call",
    cell: (row) => <Name dimension="model" value={row.model} />,
  },
  {
    label: "Started",
    definition: "When it began.",
    formula: "its first event, in your time zone",
    cell: (row) => <span class="muted">{moment(row.started_at)}</span>,
    sort: (row) => row.started_at,
  },
  turnsColumn,
  costColumn,
];

export function TopSessions({ rows }: { rows: TopSession[] }) {
  if (!rows.length) return <NothingSelected what="priced sessions" />;
  return (
    <Table columns={columns} rows={rows} rowKey={(row) => row.session_id} href={(row) => sessionLink(row.session_id)} />
  );
}

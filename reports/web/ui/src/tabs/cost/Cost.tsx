import { Unknown } from "../../components/calls";
import { isUnrecorded } from "../../lib/reports";
import "./cost.css";
import { Card } from "../../components/Card";
import { CostNotes } from "../../components/CostNotes";
import { costColumn, turnsColumn } from "../../components/columns";
import { Name } from "../../components/Name";
import { Load, NothingSelected } from "../../components/States";
import { type Column, Table } from "../../components/Table";
import { CostTrend } from "../../components/Trend";
import { useReport } from "../../lib/api";
import { count } from "../../lib/format";
import type { Cost as CostReport, CostRow } from "../../lib/reports";
import { link } from "../../lib/route";
import { Owners } from "./Owners";
import { Why } from "./Why";

const bucket = (
  label: string,
  tokens: (row: CostRow) => number,
  definition: string,
  formula: string,
): Column<CostRow> => ({
  label,
  definition,
  formula,
  numeric: true,
  sort: tokens,
  cell: (row) => (isUnrecorded(row) ? <Unknown /> : count(tokens(row))),
});

const columns: Column<CostRow>[] = [
  {
    label: "Model",
    definition: "The model that answered. A row leads to its sessions.",
    formula: "turns grouped by the model in the log",
    wide: true,
    cell: (row) => <Name dimension="model" value={row.key} />,
    sort: (row) => row.key,
  },
  turnsColumn,
  bucket(
    "Net input",
    (row) => row.input_tokens,
    "Prompt tokens that were neither read from the cache nor written to it.",
    "prompt − cache read − cache write",
  ),
  bucket(
    "Cache read",
    (row) => row.cache_read_tokens,
    "Prompt tokens served from the cache, at its lower rate.",
    "Σ cache read tokens",
  ),
  bucket(
    "Cache write 5m",
    (row) => row.cache_write_5m_tokens,
    "Prompt tokens written to the five-minute cache.",
    "Σ cache write tokens − those written for an hour",
  ),
  bucket(
    "Cache write 1h",
    (row) => row.cache_write_1h_tokens,
    "Prompt tokens written to the one-hour cache, which costs more.",
    "Σ one-hour cache write tokens",
  ),
  bucket(
    "Output",
    (row) => row.output_tokens,
    "Tokens that the model generated.",
    "Σ (replies + tool calls + reasoning)",
  ),
  costColumn,
];

export function Cost() {
  const cost = useReport<CostReport>("cost", { group_by: "model" });
  if (cost.data?.rows.length === 0) return <NothingSelected />;

  return (
    <>
      <Card title="Cost over time" note="by model">
        <CostTrend by="model" />
      </Card>
      <Card title="Models" note="tokens by billing bucket">
        <Load result={cost}>
          {({ rows, total }) => (
            <>
              <Table
                columns={columns}
                rows={rows}
                total={{ ...total, key: "", keys: [] }}
                rowKey={(row) => row.key}
                href={(row) => link("sessions", { model: row.key, sort: "cost" })}
                pageSize={20}
              />
              <CostNotes total={total} />
            </>
          )}
        </Load>
      </Card>
      <Owners />
      <Why />
    </>
  );
}

import { useCallback, useMemo } from "preact/hooks";
import { useReport } from "../lib/api";
import { colourOf, neutral, useCatalog } from "../lib/catalog";
import { compact, count, day } from "../lib/format";
import {
  addAmounts,
  type Cost,
  type CostRow,
  type DayActivity,
  type Dimension,
  type Period,
  sum,
} from "../lib/reports";
import { link, type Params } from "../lib/route";
import { Chart, type Ink, tooltip } from "./Chart";
import { amountText } from "./Money";
import { nameOf, Swatch } from "./Name";
import { Load, NothingSelected } from "./States";

/** What a trend shows of its rows. */
export interface Measure<Row> {
  day: (row: Row) => string;
  key: (row: Row) => string;
  value: (row: Row) => number | null;
  text: (rows: Row[]) => string;
  tick: (value: number) => string;
  href: (params: Params) => string;
}

const cost: Measure<CostRow> = {
  day: (row) => row.keys[0] ?? "",
  key: (row) => row.keys[1] ?? "",
  value: (row) => row.cost_usd,
  text: (rows) => amountText(addAmounts(rows)),
  tick: (usd) => `$${compact(usd)}`,
  href: (params) => link("sessions", { ...params, sort: "cost" }),
};

const calls: Measure<DayActivity> = {
  day: (row) => row.day,
  key: (row) => row.tool,
  value: (row) => row.tool_calls,
  text: (rows) => count(sum(rows, (row) => row.tool_calls)),
  tick: compact,
  href: (params) => link("actions", params),
};

/** The selection's cost over time, stacked by a dimension. */
export function CostTrend({ by, height = 220 }: { by: Dimension; height?: number }) {
  return (
    <Load result={useReport<Cost>("cost", { group_by: `day,${by}` })} height={height + 30}>
      {({ rows, period, group_by }) => (
        <Trend label="Cost" measure={cost} by={group_by[1] as Dimension} {...{ rows, period, height }} />
      )}
    </Load>
  );
}

/** Tool calls over time, stacked by tool. */
export function CallsTrend({ rows, period }: { rows: DayActivity[]; period: Period }) {
  return <Trend label="Actions" measure={calls} by="tool" height={220} {...{ rows, period }} />;
}

interface Props<Row> {
  label: string;
  measure: Measure<Row>;
  by: Dimension;
  rows: Row[];
  period: Period;
  height: number;
}

export function Trend<Row>({ label, measure, by, rows, period, height }: Props<Row>) {
  const catalog = useCatalog();
  const { spans, series } = useMemo(() => stack(measure, by, rows, period), [measure, by, rows, period, catalog]);

  const option = useCallback(
    (ink: Ink) => ({
      grid: { top: 10, right: 4, bottom: 0, left: 0 },
      xAxis: {
        data: spans.map((span) => day(span.since)),
        axisLine: { lineStyle: { color: ink.line } },
        // ECharts thins labels out by their width, so the spaces keep them apart.
        axisLabel: { color: ink.muted, fontSize: 11, formatter: "    {value}    " },
      },
      yAxis: {
        splitNumber: 4,
        splitLine: { lineStyle: { color: ink.line } },
        axisLabel: { color: ink.muted, fontSize: 11, formatter: measure.tick },
      },
      series: series.map(({ colour, bySpan }) => ({
        type: "bar",
        stack: "all",
        color: colour,
        barMaxWidth: 36,
        barCategoryGap: "28%",
        emphasis: { disabled: true },
        data: spans.map((_, i) => sum(bySpan.get(i) ?? [], measure.value) || null),
      })),
      tooltip: {
        trigger: "axis",
        axisPointer: { type: "shadow", z: 0, shadowStyle: { color: ink.line, opacity: 0.5 } },
        ...tooltip(([{ dataIndex }]: [{ dataIndex: number }]) => (
          <SpanTip span={spans[dataIndex] as Span} index={dataIndex} series={series} text={measure.text} />
        )),
      },
    }),
    [spans, series, measure],
  );

  if (!rows.length) return <NothingSelected what={label.toLowerCase()} />;
  return (
    <>
      <Chart
        label={`${label} over time, by ${by}`}
        height={height}
        option={option}
        href={(mark) => measure.href({ ...spans[mark.dataIndex], ...series[mark.seriesIndex ?? 0]?.filter })}
      />
      <div class="legend">
        {series.map(({ name, colour, filter, rows }) => (
          <a key={filter[by] ?? ""} href={measure.href(filter)}>
            <Swatch colour={colour} />
            {name} <span class="muted">{measure.text(rows)}</span>
          </a>
        ))}
      </div>
    </>
  );
}

type Span = { since: string; until: string };

interface Series<Row> {
  name: string;
  colour: string;
  filter: Params;
  rows: Row[];
  bySpan: Map<number, Row[]>;
}

function SpanTip<Row>(props: { span: Span; index: number; series: Series<Row>[]; text: (rows: Row[]) => string }) {
  const { span, index, series, text } = props;
  const parts = series.map((one) => ({ ...one, rows: one.bySpan.get(index) ?? [] })).filter(({ rows }) => rows.length);
  return (
    <>
      <p>
        <b>{span.since === span.until ? day(span.since) : `${day(span.since)} – ${day(span.until)}`}</b>
        <b>{parts.length ? text(parts.flatMap(({ rows }) => rows)) : "none"}</b>
      </p>
      {parts.map(({ name, colour, rows }) => (
        <p key={name}>
          <span>
            <Swatch colour={colour} />
            {name}
          </span>
          {text(rows)}
        </p>
      ))}
    </>
  );
}

const dayMs = 86_400_000;
const maxDailyBars = 120;
const maxSeries = 8;

/** Sorts rows into bars of a day, or of a week in a long period, and into the largest series and the rest. */
function stack<Row>(measure: Measure<Row>, by: Dimension, rows: Row[], period: Period) {
  const time = (date?: string) => (date ? Date.parse(date) : undefined);
  const date = (ms: number) => new Date(ms).toISOString().slice(0, 10);
  const days = rows.map((row) => Date.parse(measure.day(row))).sort((a, b) => a - b);
  const [firstUsed = 0, lastUsed = 0] = [days[0], days.at(-1)];

  // Idle days are drawn, but not those before the history or far in the future.
  const first = Math.min(firstUsed, Math.max(time(period.since) ?? 0, time(period.history_from) ?? firstUsed));
  const last = Math.max(lastUsed, Math.min(time(period.until) ?? 0, Date.now() + dayMs));
  const step = (last - first) / dayMs < maxDailyBars ? dayMs : 7 * dayMs;
  const spans: Span[] = [];
  for (let at = first; at <= last; at += step) {
    spans.push({ since: date(at), until: date(Math.min(at + step - dayMs, last)) });
  }

  const seriesOf = (name: string, colour: string, filter: Params, rows: Row[]): Series<Row> => {
    const bySpan = Map.groupBy(rows, (row) => Math.floor((Date.parse(measure.day(row)) - first) / step));
    return { name, colour, filter, rows, bySpan };
  };
  const groups = [...Map.groupBy(rows, (row) => measure.key(row))];
  groups.sort((a, b) => sum(b[1], measure.value) - sum(a[1], measure.value));
  const rest = groups.length > maxSeries ? groups.splice(maxSeries - 1) : [];
  const series = groups.map(([key, rows]) => seriesOf(nameOf(by, key), colourOf(by, key), { [by]: key }, rows));
  if (rest.length)
    series.push(
      seriesOf(
        `${rest.length} others`,
        neutral,
        {},
        rest.flatMap(([, rows]) => rows),
      ),
    );
  return { spans, series };
}

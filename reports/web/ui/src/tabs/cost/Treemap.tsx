import { useCallback } from "preact/hooks";
import { Chart, type Ink, tooltip } from "../../components/Chart";
import { dollars, percent } from "../../lib/format";
import { type Part, partName } from "./charges";

interface Props {
  parts: Part[];
  whole: number;
  /** The key of a part to pick out. */
  chosen?: string;
  href: (part: Part) => string;
}

type Mark = { data: { part?: Part } };

/** Parts too small for a legible label go without. */
const leastLabelledShare = 0.015;

// One hue, stronger for the dearer: the palette's other colours stand for models and tools.
const shade = (rank: number, isDimmed: boolean) =>
  `hsl(234, ${isDimmed ? 10 : Math.max(20, 52 - 5 * rank)}%, ${Math.max(40, 56 - 2 * rank)}%)`;

export function Treemap({ parts, whole, chosen, href }: Props) {
  const option = useCallback(
    (ink: Ink) => ({
      series: {
        type: "treemap",
        ...{ left: 0, top: 0, right: 0, bottom: 0 },
        roam: false,
        nodeClick: false,
        squareRatio: 1,
        breadcrumb: { show: false },
        itemStyle: { gapWidth: 3, borderRadius: 4, borderColor: ink.surface },
        label: {
          position: "insideTopLeft",
          padding: 6,
          color: "#fff",
          lineHeight: 17,
          formatter: ({ data: { part } }: Mark) =>
            part && part.cost_usd >= whole * leastLabelledShare ? `${partName(part)}\n${dollars(part.cost_usd)}` : "",
        },
        data: parts.map((part, rank) => ({
          part,
          value: part.cost_usd,
          itemStyle: { color: shade(rank, chosen ? part.key !== chosen : Boolean(part.is_rest)) },
        })),
      },
      tooltip: tooltip(({ data: { part } }: Mark) => (
        <p>
          <span>{part ? (part.label ?? part.key) : "Total"}</span>
          <b class="name">{part ? `${dollars(part.cost_usd)} · ${percent(part.cost_usd / whole)}` : dollars(whole)}</b>
        </p>
      )),
    }),
    [parts, whole, chosen],
  );

  return (
    <Chart
      label="Treemap of the cost; the table beside it has the same figures"
      height={380}
      option={option}
      href={(mark) => {
        const { part } = mark.data as Mark["data"];
        return part && href(part);
      }}
    />
  );
}

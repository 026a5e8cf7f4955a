import type { ECElementEvent, EChartsCoreOption, EChartsType } from "echarts/core";
import { type ComponentChildren, render } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { go } from "../lib/route";
import { Signal, useSignal } from "../lib/signal";
import { theme } from "../lib/theme";

// The library is most of the interface's code, so it loads while the server answers the first requests.
const library = new Signal<typeof import("./echarts") | undefined>(undefined);
import("./echarts").then((loaded) => {
  library.value = loaded;
});

/** The theme's colours, which a canvas cannot take from CSS by itself. */
export interface Ink {
  muted: string;
  line: string;
  surface: string;
}

interface Props {
  /** What the chart shows, for those who cannot see it. */
  label: string;
  height: number;
  /** The chart is drawn again when this function changes, so keep it with useCallback. */
  option: (ink: Ink) => EChartsCoreOption;
  /** Where a click on a mark leads. */
  href?: (mark: ECElementEvent) => string | undefined;
}

export function Chart({ label, height, option, href }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const chart = useRef<EChartsType>(null);
  const themeName = useSignal(theme);
  const echarts = useSignal(library);

  useLayoutEffect(() => {
    if (!echarts) return;
    const box = element.current as HTMLDivElement;
    const drawn = echarts.init(box);
    const sizes = new ResizeObserver(() => box.clientWidth !== drawn.getWidth() && drawn.resize());
    sizes.observe(box);
    chart.current = drawn;
    return () => {
      sizes.disconnect();
      drawn.dispose();
    };
  }, [echarts]);

  useLayoutEffect(() => {
    const style = getComputedStyle(document.body);
    const token = (name: string) => style.getPropertyValue(`--${name}`);
    const ink = { muted: token("muted"), line: token("line"), surface: token("surface") };
    chart.current?.setOption(
      { animation: false, textStyle: { fontFamily: style.fontFamily }, ...option(ink) },
      { replaceMerge: ["series"] },
    );
  }, [echarts, option, themeName]);

  useLayoutEffect(() => {
    chart.current?.off("click").on("click", (mark) => {
      const address = href?.(mark);
      if (address) go(address);
    });
  }, [echarts, href]);

  return (
    <div
      ref={element}
      class="chart"
      role="img"
      aria-label={label}
      aria-busy={!echarts}
      style={{ height: `${height}px` }}
    />
  );
}

/** A chart's tooltip option. ECharts would read a string as HTML; elements keep log text as text. */
export function tooltip<Marks>(content: (marks: Marks) => ComponentChildren) {
  return {
    confine: true,
    transitionDuration: 0,
    padding: 0,
    borderWidth: 0,
    backgroundColor: "transparent",
    extraCssText: "box-shadow: none",
    formatter(marks: Marks) {
      const box = document.createElement("div");
      render(<div class="chart-tip">{content(marks)}</div>, box);
      return box;
    },
  };
}

// The parts of ECharts that the charts use.

import { BarChart, TreemapChart } from "echarts/charts";
import { GridComponent, TooltipComponent } from "echarts/components";
import { use } from "echarts/core";
import { LabelLayout } from "echarts/features";
import { CanvasRenderer } from "echarts/renderers";

use([BarChart, TreemapChart, GridComponent, TooltipComponent, LabelLayout, CanvasRenderer]);

export { init } from "echarts/core";

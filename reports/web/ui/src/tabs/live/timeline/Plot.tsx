import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useSignal } from "../../../lib/signal";
import { theme } from "../../../lib/theme";
import { useSize } from "../parts";
import type { TimeScale } from "../scale";

/** What all the plots of a timeline share. */
export interface Axis {
  scale: TimeScale;
  /** The places on the scale that are in view. */
  from: number;
  to: number;
  at: number;
  seek: (at: number) => void;
  zoom: (from: number, to: number) => void;
}

const inks = ["text", "muted", "line", "line-strong", "hover", "accent", "good", "warn", "bad"] as const;

export interface Sheet {
  pen: CanvasRenderingContext2D;
  width: number;
  height: number;
  ink: Record<(typeof inks)[number], string>;
  x: (time: number) => number;
  xOfPlace: (place: number) => number;
  /** The times at the left and right edges. */
  since: number;
  until: number;
}

interface Props {
  axis: Axis;
  label: string;
  draw: (sheet: Sheet) => void;
  /** Says what is under the pointer. */
  describe?: (x: number, y: number, sheet: Sheet) => ComponentChildren;
}

const inset = 6;
const minDragPixels = 6;

/** A canvas on the time axis. A click moves the scrubber, a drag zooms, and scrolling sideways pans. */
export function Plot({ axis, label, draw, describe }: Props) {
  const { scale, from, to, at } = axis;
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const sheet = useRef<Sheet>(null);
  const { width, height } = useSize(frame);
  const [pointer, setPointer] = useState<{ x: number; y: number; left: number; top: number; downAt?: number }>();
  const { ink, font } = useMemo(() => {
    const style = getComputedStyle(document.body);
    const ink = Object.fromEntries(inks.map((name) => [name, style.getPropertyValue(`--${name}`)])) as Sheet["ink"];
    return { ink, font: `11px ${style.fontFamily}` };
  }, [useSignal(theme)]);

  const pixels = (width - 2 * inset) / (to - from);
  const placeAt = (x: number) => Math.max(0, Math.min(1, from + (x - inset) / pixels));
  const xOfPlace = (place: number) => inset + (place - from) * pixels;
  const x = (time: number) => xOfPlace(scale.placeOf(time));

  useLayoutEffect(() => {
    const pen = canvas.current?.getContext("2d");
    if (!pen || !width) return;
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = font;
    pen.textBaseline = "middle";
    pen.fillStyle = ink.hover;
    scale.stretches.reduce((before, after) => {
      pen.fillRect(x(before.to), 0, x(after.from) - x(before.to), height);
      return after;
    });
    const [since, until] = [scale.timeAt(placeAt(0)), scale.timeAt(placeAt(width))];
    sheet.current = { pen, width, height, ink, x, xOfPlace, since, until };
    draw(sheet.current);
    pen.globalAlpha = 1;
    pen.fillStyle = ink.accent;
    if (at !== Infinity) pen.fillRect(Math.round(x(at)), 0, 1, height);
  }, [axis, draw, width, height, ink]);

  const track = (event: PointerEvent, downAt = pointer?.downAt) =>
    setPointer({ x: event.offsetX, y: event.offsetY, left: event.clientX, top: event.clientY, downAt });
  const release = ({ offsetX }: PointerEvent) => {
    if (pointer?.downAt === undefined) return;
    const [left, right] = [Math.min(pointer.downAt, offsetX), Math.max(pointer.downAt, offsetX)];
    if (right - left < minDragPixels) axis.seek(scale.timeAt(placeAt(offsetX)));
    else axis.zoom(placeAt(left), placeAt(right));
    setPointer(undefined);
  };
  const tip =
    pointer && pointer.downAt === undefined && sheet.current && describe?.(pointer.x, pointer.y, sheet.current);

  return (
    <div ref={frame} class="plot">
      <canvas
        ref={canvas}
        role="img"
        aria-label={label}
        width={Math.round(width * devicePixelRatio)}
        height={Math.round(height * devicePixelRatio)}
        onPointerDown={(event) => {
          if (event.button) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          track(event, event.offsetX);
        }}
        onPointerMove={(event) => track(event)}
        onWheel={(event) => {
          if (to - from === 1 || Math.abs(event.deltaX) <= Math.abs(event.deltaY)) return;
          event.preventDefault();
          axis.zoom(from + event.deltaX / pixels, to + event.deltaX / pixels);
        }}
        onPointerUp={release}
        onPointerLeave={() => setPointer(undefined)}
      />
      {pointer?.downAt !== undefined && (
        <i
          style={{
            left: `${Math.min(pointer.downAt, pointer.x)}px`,
            width: `${Math.abs(pointer.x - pointer.downAt)}px`,
          }}
        />
      )}
      {tip && (
        <div
          class="hint"
          role="tooltip"
          style={{
            left: `${pointer.left}px`,
            top: `${pointer.top}px`,
            translate: `${pointer.left > innerWidth / 2 ? "calc(-100% - 12px)" : "12px"} calc(-100% - 8px)`,
          }}
        >
          {tip}
        </div>
      )}
    </div>
  );
}

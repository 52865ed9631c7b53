import { memo, type PointerEvent, useState } from "react";
import { isLabelled, ticksUpTo } from "./axes";
import { Legend } from "./legend";
import { amountOf, type Measure, type Summary } from "./summary";
import { describeTotals, formatDay, formatTick } from "./words";
import "./plot.css";

/** With more days than this, a gap would take most of a bar's room. */
const MAX_SPACED_DAYS = 90;

interface Props {
  summary: Summary;
  measure: Measure;
}

/** A bar for each day. The legend has the figures of the day that is pointed at, or of them all. */
export function Plot({ summary, measure }: Props) {
  const { days, series } = summary;
  const [chosen, setChosen] = useState<number>();
  const index = chosen ?? days.length - 1;
  const day = days[index];
  const shown = chosen === undefined ? undefined : day;
  const ticks = ticksUpTo(Math.max(...days.map(({ total }) => amountOf(total, measure))));
  const top = ticks.at(-1) || 1;

  function point({ currentTarget, clientX }: PointerEvent) {
    const { left, width } = currentTarget.getBoundingClientRect();
    const under = Math.floor(((clientX - left) / width) * days.length);
    setChosen(Math.min(Math.max(under, 0), days.length - 1));
  }

  return (
    <div className="usage-figure">
      <div className="usage-plot">
        <div className="usage-ticks" aria-hidden>
          {ticks.map((tick) => (
            <span key={tick}>{formatTick(tick, measure)}</span>
          ))}
        </div>
        <div
          className="usage-area"
          onPointerDown={point}
          onPointerMove={point}
          // A finger leaves as soon as it is lifted, which is before the figures have been read.
          onPointerLeave={({ pointerType }) => pointerType === "touch" || setChosen(undefined)}
        >
          {ticks.map((tick) => (
            <div key={tick} className="usage-rule" style={{ bottom: percent(tick / top) }} />
          ))}
          {shown && (
            <div
              className="usage-cursor"
              style={{ left: percent(index / days.length), width: percent(1 / days.length) }}
            />
          )}
          <Bars summary={summary} measure={measure} top={top} />
          {/* An unseen slider gives the plot the browser's keys, and its words to a screen reader. */}
          <input
            type="range"
            aria-label={`Day in the plot of ${measure}`}
            aria-valuetext={day && `${formatDay(day.day, true)}: ${describeTotals(day.total)}`}
            max={days.length - 1}
            value={index}
            onChange={({ target }) => setChosen(target.valueAsNumber)}
            onFocus={() => setChosen(index)}
            onBlur={() => setChosen(undefined)}
          />
        </div>
      </div>
      <Legend
        title={shown ? formatDay(shown.day, true) : `All ${days.length} days`}
        series={series}
        slice={shown ?? summary}
      />
    </div>
  );
}

const Bars = memo(function Bars({ summary, measure, top }: Props & { top: number }) {
  const { days, series } = summary;
  return (
    <div className="usage-bars" data-dense={days.length > MAX_SPACED_DAYS || undefined} aria-hidden>
      {days.map(({ day, parts }, index) => (
        <div key={day} className="usage-day">
          {parts.map((part, place) => {
            const share = amountOf(part, measure) / top;
            const hue = series[place]?.hue;
            return (
              share > 0 && <i key={`${hue}`} data-hue={hue} style={{ height: percent(share) }} />
            );
          })}
          {isLabelled(index, days.length) && <span>{formatDay(day)}</span>}
        </div>
      ))}
    </div>
  );
});

function percent(share: number): string {
  return `${share * 100}%`;
}

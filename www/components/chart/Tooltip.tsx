import type { Hotspot } from "../../engine/types.ts";
import { symbolOf } from "../../state/genes.ts";
import { inPixels, type Point } from "./zoom.ts";

const GAP = 14;

interface Props {
  mark: Hotspot;
  at: Point;
  /** Of the figure, towards whose middle the tooltip opens. */
  width: number;
  height: number;
}

export function Tooltip({ mark, at, width, height }: Props) {
  const side =
    at.x < width / 2 ? { left: `${at.x + GAP}px` } : { right: `${width - at.x + GAP}px` };
  const level =
    at.y < height / 2 ? { top: `${at.y + GAP}px` } : { bottom: `${height - at.y + GAP}px` };
  return (
    <>
      <div class="mark-outline" style={inPixels(mark.bounds)} />
      <div class="tooltip" role="tooltip" style={{ ...side, ...level }}>
        {mark.label && <strong>{symbolOf(mark.label) ?? mark.label}</strong>}
        {mark.facts.map(([name, value]) => (
          <div key={name}>
            <span>{name}</span> {value}
          </div>
        ))}
      </div>
    </>
  );
}

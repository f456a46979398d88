/** A few key figures, each a label and a value. */
export function Tiles({ tiles }: { tiles: [string, string][] }) {
  if (tiles.length === 0) return null;
  return (
    <dl class="tiles">
      {tiles.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

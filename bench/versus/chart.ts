import type { Standing } from './standings.js';

const [LEFT, PLOT, TOP, ROW, WIDTH] = [220, 460, 56, 30, 740];

/** One bar for each ratio, with the best rival at 1x and a tick at the target. */
export function chart(rows: Standing[]): string {
  const most = Math.max(...rows.flatMap(({ ratio, target = 0 }) => [ratio, target]));
  const x = (ratio: number): number => Math.round(LEFT + (PLOT * ratio) / most);
  const bottom = TOP + rows.length * ROW;
  const bars = rows.flatMap(({ title, ratio, target = 0 }, at) => {
    const y = TOP + at * ROW;
    return [
      `<text x="${LEFT - 10}" y="${y + 15}" text-anchor="end">${title}</text>`,
      `<rect x="${LEFT}" y="${y}" width="${x(ratio) - LEFT}" height="20" rx="2" fill="${ratio < target ? '#d9a441' : '#3f9b6b'}"/>`,
      ...(target ? [`<path d="M${x(target)} ${y - 2}v24" stroke="#1f2933" stroke-width="2"/>`] : []),
      `<text x="${x(Math.max(ratio, target)) + 8}" y="${y + 15}" font-weight="600">${ratio.toFixed(2)}x</text>`,
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 26}" font-family="system-ui, sans-serif" font-size="13" fill="#1f2933">`,
    '<title>How many times better Opuntia is than the best rival</title>',
    '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
    `<text x="16" y="28" font-size="15" font-weight="600">Times better than the best rival, on GitHub's contract (ticks mark the targets)</text>`,
    ...bars,
    `<path d="M${x(1)} ${TOP - 8}V${bottom}" stroke="#616e7c" stroke-dasharray="3 3"/>`,
    `<text x="${x(1)}" y="${bottom + 15}" text-anchor="middle" fill="#616e7c">best rival</text>`,
    '</svg>\n',
  ].join('\n');
}

import { median } from '../harness/workspace.js';
import { MEASURES, type MeasureId, type Sample } from './measures.js';

export interface Standing {
  title: string;
  unit: string;
  target?: number;
  ours: number;
  rival: string;
  theirs: number;
  /** How many times better we are than the best rival: the median, least and most of the rounds' own ratios. */
  ratio: number;
  range: [number, number];
}

function standing(measure: MeasureId, rounds: Sample[][]): Standing {
  const figure = (samples: Sample[], tool: string): number =>
    median(samples.filter(([id, name]) => id === measure && name === tool).map(([, , value]) => value));
  const lead = (samples: Sample[], rival: string): number =>
    (figure(samples, 'Opuntia') / figure(samples, rival)) ** (MEASURES[measure].unit === 'calls/s' ? 1 : -1);

  const all = rounds.flat();
  const rivals = new Set(all.filter(([id, name]) => id === measure && name !== 'Opuntia').map(([, name]) => name));
  const rival = [...rivals].reduce((best, other) => (lead(all, other) < lead(all, best) ? other : best));
  const ratios = rounds.map((round) => lead(round, rival));
  return {
    ...MEASURES[measure],
    ours: figure(all, 'Opuntia'),
    rival,
    theirs: figure(all, rival),
    ratio: median(ratios),
    range: [Math.min(...ratios), Math.max(...ratios)],
  };
}

export function standings(rounds: Sample[][]): Standing[] {
  return [...new Set(rounds.flat().map(([measure]) => measure))].map((measure) => standing(measure, rounds));
}

export function standingsTable(rows: Standing[]): string {
  const amount = (value: number, unit: string): string => `${Math.round(value).toLocaleString('en')} ${unit}`;
  return [
    '| Measure | Opuntia | Best rival | Ratio (range) | Target |',
    '| --- | --- | --- | --- | --- |',
    ...rows.map(({ title, unit, target, ours, rival, theirs, ratio, range }) => {
      const spread = range.map((end) => end.toFixed(1)).join(' to ');
      const verdict = target ? `${target}x${ratio < target ? ', missed' : ''}` : 'none';
      return `| ${title} | ${amount(ours, unit)} | ${amount(theirs, unit)}, ${rival} | **${ratio.toFixed(2)}x** (${spread}) | ${verdict} |`;
    }),
  ].join('\n');
}

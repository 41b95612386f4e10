/** One entrant in a row. Each `sample` returns one measurement, in the row's unit. */
export interface Contender {
  name: string;
  sample(): Promise<number> | number;
}

export interface Figure {
  name: string;
  median: number;
  /** Half the interquartile range, as a fraction of the median. */
  spread: number;
}

/** Lower is better in every row. The first figure is minirt's. */
export interface Row {
  title: string;
  unit: string;
  figures: Figure[];
  /** How many times better than `rival` minirt should be. */
  target?: { rival: string; ratio: number };
}

export function quantile(values: number[], fraction: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.round((sorted.length - 1) * fraction)] as number;
}

export function summarise(name: string, samples: number[]): Figure {
  const median = quantile(samples, 0.5);
  return { name, median, spread: (quantile(samples, 0.75) - quantile(samples, 0.25)) / 2 / median };
}

/** Takes one sample of each in turn, so that a change in the machine's speed falls on all alike. */
export async function interleave(contenders: Contender[], rounds: number, warmUps = 2): Promise<Figure[]> {
  const samples = contenders.map((): number[] => []);
  for (let round = -warmUps; round < rounds; round++) {
    for (const [index, contender] of contenders.entries()) {
      const sample = await contender.sample();
      if (round >= 0) samples[index]?.push(sample);
    }
  }
  return contenders.map(({ name }, index) => summarise(name, samples[index] as number[]));
}

/** Milliseconds for one call of `work`, averaged over as many as fit in `forMs`. A wrong result is an error. */
export async function timeOf(work: () => unknown, expected: unknown, forMs = 0): Promise<number> {
  const start = performance.now();
  let calls = 0;
  do {
    const result = await work();
    if (result !== expected) throw new Error(`Expected ${expected}, got ${result} from ${work}`);
    calls++;
  } while (performance.now() - start < forMs);
  return (performance.now() - start) / calls;
}

export const geometricMean = (values: number[]): number =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

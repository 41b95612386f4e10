const { hrtime } = process;

/** Milliseconds on a steady clock. The first use of `performance` would load a dozen of Node's modules. */
export function steadyTime(): number {
  const time = hrtime();
  return time[0] * 1e3 + time[1] / 1e6;
}

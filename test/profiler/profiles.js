import { expect } from 'vitest';

/** Checks what a viewer relies on, and gives each node's chain of names from the root's child on. */
export function chainsOf(profile) {
  const { nodes, samples, timeDeltas, startTime, endTime } = profile;
  const chains = new Map([[nodes[0].id, []]]);
  for (const { id, children = [] } of nodes)
    for (const child of children) chains.set(child, [...chains.get(id), nodes[child - 1].callFrame.functionName]);
  expect(nodes[0].callFrame.functionName).toBe('(root)');
  expect([chains.size, timeDeltas.length]).toEqual([nodes.length, samples.length]);
  expect(samples.filter((id) => !chains.has(id))).toEqual([]);
  expect(nodes.reduce((sum, { hitCount }) => sum + hitCount, 0)).toBe(samples.length);
  expect(timeDeltas.reduce((sum, delta) => sum + delta, startTime)).toBeLessThanOrEqual(endTime);
  return [...chains.values()].map((chain) => chain.join(' > '));
}

export const nodesNamed = ({ nodes }, name) => nodes.filter(({ callFrame }) => callFrame.functionName === name);
export const hitsOf = (profile, name) => nodesNamed(profile, name).reduce((sum, { hitCount }) => sum + hitCount, 0);

/** Source for a function that computes for `ms`, nearly all of it in its third line. */
export const spinner = (name, ms) => `function ${name}() {
  for (let end = Date.now() + ${ms}, x = 0, rounds = 0; Date.now() < end || rounds++ < 20; )
    for (let i = 0; i < 2e4; i++) x = Math.abs(x - i);
}`;

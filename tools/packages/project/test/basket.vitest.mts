import { describe, expect, test, vi } from 'vitest';
import { Basket } from '../src/basket.js';

vi.mock('node:os', () => ({ hostname: () => 'till' }));

describe('a basket', () => {
  test.each([1, 3])('adds up %i', (count: number) =>
    expect(new Basket().add('tea', 350, count).total).toBe(350 * count),
  );

  test('mocks a module', async () => expect((await import('node:os')).hostname()).toBe('till'));

  test('fakes timers', async () => {
    vi.useFakeTimers();
    const rung = new Promise((resolve) => setTimeout(resolve, 60_000, 'ring'));
    vi.runAllTimers();
    await expect(rung).resolves.toBe('ring');
  });

  test('fails, to show the report', () => {
    expect({ total: new Basket().total }).toEqual({ total: 1 });
  });
});

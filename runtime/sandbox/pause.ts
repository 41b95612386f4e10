/** `import` and a bundled copy of minirt know each other's pauses. */
const DETAIL = Symbol.for('minirt.pause');

class Pause {
  readonly [DETAIL]: unknown;

  constructor(detail: unknown) {
    this[DETAIL] = detail;
  }

  /** So that one inside another value is refused by this name. */
  get [Symbol.toStringTag](): string {
    return 'Pause';
  }
}

/**
 * A host function of a durable sandbox returns this to put its answer off. The guest gets a promise, and once it can go
 * no further the run ends with `paused` and `state`. `detail` is copied, and comes back in `paused`.
 */
export const pause = (detail?: unknown): unknown => new Pause(detail);

export const isPause = (value: unknown): value is Pause =>
  typeof value === 'object' && value !== null && DETAIL in value;

export const detailOf = (value: Pause): unknown => value[DETAIL];

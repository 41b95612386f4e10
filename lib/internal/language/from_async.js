const { fromAsync } = {
  /** @this {any} @param {any} items @param {Function} [map] @param {unknown} [thisArg] */
  async fromAsync(items, map = undefined, thisArg = undefined) {
    if (map !== undefined && typeof map !== 'function') throw new TypeError(`${String(map)} is not a function`);
    const isIterable = (items[Symbol.asyncIterator] ?? items[Symbol.iterator] ?? undefined) !== undefined;
    const length = isIterable ? 0 : Math.max(0, Math.trunc(items.length) || 0);
    const Result = typeof this === 'function' && 'prototype' in this ? this : Array;
    const result = isIterable ? new Result() : new Result(length);
    let count = 0;
    if (isIterable) {
      for await (const item of items) result[count++] = map ? await map.call(thisArg, item, count - 1) : item;
    }
    for (; count < length; count++) {
      const item = await items[count];
      result[count] = map ? await map.call(thisArg, item, count) : item;
    }
    result.length = count;
    return result;
  },
};

module.exports = { fromAsync };

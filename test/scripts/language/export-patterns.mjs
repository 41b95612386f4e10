import * as self from './export-patterns.mjs';

export const [count, setCount] = [0, 1];
export const {
  list: [first, , third = 3],
} = { list: [1] };
export let [{ inner }, [nested], ...others] = [{ inner: 1 }, [2], 3];
export var [hoisted, ...[last]] = [4, 5];
export const { picked, ...leftover } = { picked: 1, z: 2 };
console.log(JSON.stringify(self));

import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';

const limit = pLimit(2);
const square = async (number) => {
  console.log(number, limit.activeCount, limit.pendingCount);
  await setImmediate();
  return number ** 2;
};
console.log(await Promise.all([1, 2, 3, 4, 5].map((number) => limit(square, number))));

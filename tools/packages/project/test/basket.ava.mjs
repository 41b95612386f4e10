import test from 'ava';
import { Basket } from '../src/basket.js';

test.serial('adds up', (t) => t.is(new Basket().add('tea', 350, 3).total, 1050));

test.serial('refuses fractions', async (t) => {
  await t.throwsAsync(async () => new Basket().add('tea', 3.5), { instanceOf: TypeError });
});

test.serial('fails, to show the report', (t) => {
  t.deepEqual({ total: new Basket().total }, { total: 1 });
});

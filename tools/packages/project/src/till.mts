import { Basket } from './basket.js';
import { Payment, Till } from './payment.cts';

const till = new Till(Payment.Card);
console.log(till.charge(new Basket().add('tea', 350, 3).total));
try {
  till.charge(0);
} catch (error) {
  console.log((error as Error).stack?.split('\n')[1]?.replace(/.*\//, ''));
}

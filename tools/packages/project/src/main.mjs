import { Basket } from './basket.js';
import prices from './prices.json' with { type: 'json' };

const basket = new Basket();
for (const [name, cents] of Object.entries(prices)) basket.add(name, cents, 2);
const { format } = await import('./money.js');
console.log(basket.receipt(), format(basket.total));

// Roots, logarithms and sines to 200 digits.
import Decimal from 'decimal.js';

const Precise = Decimal.clone({ precision: 200 });

export default () => Array.from({ length: 5 }, (_, n) => new Precise(n + 2).sqrt().ln().sin().toString());

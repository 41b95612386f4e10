const math = require('mathjs');

const results = ['det([-1, 2; 3, 1])', '12.7 cm to inch', 'sqrt(-4)', 'inv([1, 2; 3, 4])'].map((text) =>
  math.evaluate(text),
);
console.log(
  results.map((value) => math.format(value, 12)),
  `${math.derivative('x^2 * sin(x)', 'x')}`,
);

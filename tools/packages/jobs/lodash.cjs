const _ = require('lodash');
const fp = require('lodash/fp');

const sales = _.times(1000, (id) => ({ id, region: ['north', 'south', 'west'][id % 3], total: (id * 37) % 101 }));
console.log(
  _(sales)
    .groupBy('region')
    .mapValues((rows) => _.sumBy(rows, 'total'))
    .value(),
);
console.log(
  fp.flow(fp.orderBy('total', 'desc'), fp.take(2))(sales),
  _.template('<%- a %>')({ a: _.kebabCase('Déjà Vu') }),
);
console.log(_.cloneDeep({ at: new Date(0), bytes: Buffer.from('a'), map: new Map([[1, /a/g]]) }));
_.debounce(console.log, 5)('debounced');

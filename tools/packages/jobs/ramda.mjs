import * as R from 'ramda';

const topWords = R.pipe(R.split(/\W+/), R.countBy(R.toLower), R.toPairs, R.sortWith([R.descend(R.last)]), R.take(2));
console.log(
  topWords('The cat and the dog and the bird'),
  R.over(R.lensPath(['a', 0]), R.inc, { a: [1] }),
  R.toString({ a: [new Date(0)] }),
);

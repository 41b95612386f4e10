class Shape {
  #hidden = 1;
  static count = 0;
  sides = this.#hidden;
  get area() {
    return 0;
  }
}
class Square extends Shape {
  get [Symbol.toStringTag]() {
    return 'tile';
  }
}
class Stack extends Array {}
console.log(
  Shape,
  Square,
  class {},
  new Shape(),
  new Square(),
  Stack.of(1, 2),
  Object.create(null),
  Object.create(Shape.prototype),
);
console.log(
  function named() {},
  () => {},
  async function* both() {},
  Math.max,
  Shape.bind(null),
  Object.assign(() => {}, { a: 1 }),
);
console.log({
  get a() {
    return 1;
  },
  set b(_) {},
  'c-d': Symbol('s'),
  [Symbol('key')]: -0,
  3: 10n,
});
console.log(
  new Number(1),
  new String('ab'),
  Object(1n),
  new Date(0),
  new Date(Number.NaN),
  /a/giu,
  (function () {
    return arguments;
  })(1),
);
console.log(
  Math,
  JSON,
  (function* () {})(),
  [1].values(),
  new WeakRef(Shape),
  Symbol.prototype,
  Shape.prototype,
  Square.prototype,
);

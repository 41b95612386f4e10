const many = Array.from({ length: 100_000 }, (_, index) => index % 251);
function count() {
  return arguments.length;
}
console.log(Math.max(...many), [].push(...many), String.fromCharCode.apply(null, new Uint8Array(65_536)).length);
console.log(
  count(...many),
  count.bind(null, 1)(...many),
  new Proxy(count, {})(...many),
  Reflect.apply(count, null, many),
);
console.log(((first, ...rest) => rest.length)(...many), Array.of(...many).at(-1), [].concat(...many).length);
console.log(
  (function* () {
    yield arguments[99_999];
  })(...many).next().value,
);
const spliced = [1];
spliced.splice(0, 0, ...many);
console.log(spliced.length, spliced.unshift(...many));
try {
  count.apply(null, { length: 1e7 });
} catch (error) {
  console.log(String(error));
}

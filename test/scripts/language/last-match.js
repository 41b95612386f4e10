/(\d+)-(x)?(b)/.test('a12-bc');
console.log([
  RegExp.$1,
  RegExp.$2,
  RegExp.$4,
  RegExp.lastMatch,
  RegExp.lastParen,
  RegExp.leftContext,
  RegExp.rightContext,
  RegExp.input,
]);
console.log('a1 b2'.replace(/\w(\d)/g, '$1'), RegExp.$1, 'none'.match(/(\d)/), RegExp.$1);
console.log(
  'yyyy-MM'.replace(/(y+)/, () => RegExp.$1.length),
  'a1 b2'.replace(/\w(\d)/g, () => RegExp.$1),
);

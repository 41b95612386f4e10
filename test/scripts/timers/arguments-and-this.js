const timeout = setTimeout(
  function (...args) {
    console.log(this === timeout, args);
    const immediate = setImmediate(function (...rest) {
      console.log(this === immediate, rest);
    }, 'x');
  },
  1,
  'a',
  undefined,
  3,
);

/** Each name has the terminal codes that turn it on and off. @type {Record<string, [number, number]>} */
const colors = Object.assign(Object.create(null), {
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
});

const HUES = ['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'];
for (const [index, hue] of HUES.entries()) colors[hue.toLowerCase()] = [30 + index, 39];
for (const [index, hue] of HUES.entries()) colors[`bg${hue}`] = [40 + index, 49];
Object.assign(colors, { framed: [51, 54], overlined: [53, 55] });
for (const [index, hue] of HUES.entries()) colors[index ? `${hue.toLowerCase()}Bright` : 'gray'] = [90 + index, 39];
for (const [index, hue] of HUES.entries()) colors[index ? `bg${hue}Bright` : 'bgGray'] = [100 + index, 49];

const ALIASES = {
  grey: 'gray',
  blackBright: 'gray',
  bgGrey: 'bgGray',
  bgBlackBright: 'bgGray',
  faint: 'dim',
  crossedout: 'strikethrough',
  strikeThrough: 'strikethrough',
  crossedOut: 'strikethrough',
  conceal: 'hidden',
  swapColors: 'inverse',
  swapcolors: 'inverse',
  doubleUnderline: 'doubleunderline',
};
for (const [alias, name] of Object.entries(ALIASES)) {
  Object.defineProperty(colors, alias, {
    get: () => colors[name],
    set(codes) {
      colors[name] = codes;
    },
    configurable: true,
  });
}

/** The colour of each kind of value. @type {Record<string, string>} */
const styles = Object.assign(Object.create(null), {
  special: 'cyan',
  number: 'yellow',
  bigint: 'yellow',
  boolean: 'yellow',
  undefined: 'grey',
  null: 'bold',
  string: 'green',
  symbol: 'green',
  date: 'magenta',
  regexp: 'red',
  module: 'underline',
});

module.exports = { colors, styles };

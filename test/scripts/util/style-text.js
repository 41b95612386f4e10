const { stripVTControlCharacters, styleText } = require('node:util');

const style = (format, text) => styleText(format, text, { validateStream: false });
const texts = [
  style(['bold', 'red'], 'a'),
  style('red', `a${style('blue', 'b')}c`),
  style('dim', `a${style('bold', 'b')}c`),
  style('grey', ''),
];
for (const text of [...texts, styleText('red', 'not a terminal')])
  console.log(JSON.stringify(text), stripVTControlCharacters(text));

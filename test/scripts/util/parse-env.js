const { parseEnv } = require('node:util');

const files = [
  'A=1\r\nB = two words # note\r\n',
  'export C="a\\nb" # x\nD=\'a\\nb\'\nE=`x\ny`',
  '# F=1\nno sign\nG=\n=1\nH=a=b',
  'I="open\nJ=1\nJ=2',
  '\tK\t=\tv\t\n',
];
for (const text of files) console.log(parseEnv(text));

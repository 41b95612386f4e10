import yargs from 'yargs';

const parser = yargs(['copy', 'a', '--dry-run', '-n', '3', '--tags', 'x', 'y'])
  .scriptName('tool')
  .command('copy <file>', 'copies a file')
  .options({ n: { alias: 'count', type: 'number' }, tags: { type: 'array' } });
console.log(await parser.parse(), await parser.getHelp());

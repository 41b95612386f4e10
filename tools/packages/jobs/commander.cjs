const { Command, Option } = require('commander');

const program = new Command('serve').exitOverride().configureOutput({ writeErr: console.log });
program
  .command('start <folder>')
  .description('serves a folder')
  .option('-p, --port <number>', 'where to listen', Number, 80)
  .addOption(new Option('--mode <mode>').choices(['dev', 'live']))
  .action((folder, options) => console.log(folder, options));
program.parse(['start', 'site', '-p', '8080', '--mode=dev'], { from: 'user' });
console.log(program.commands[0].helpInformation());
try {
  program.parse(['stat'], { from: 'user' });
} catch (error) {
  console.log(error.code);
}

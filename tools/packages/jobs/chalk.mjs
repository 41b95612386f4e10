import chalk, { Chalk } from 'chalk';

const paint = new Chalk({ level: 3 });
console.log(
  JSON.stringify(paint.bold.hex('#ff8800')(`outer ${paint.underline.bgBlue('in\nner')} end`)),
  chalk.red('piped'),
);

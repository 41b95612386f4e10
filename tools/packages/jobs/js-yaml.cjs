const yaml = require('js-yaml');

const data = yaml.load('base: &b {port: 0x50}\ncopy: *b\ntext: |\n  two\n  lines\nlist: [1.5e3, ~, "é", true]');
console.log(data, yaml.dump(data));
try {
  yaml.load('a: [1\nb: 2');
} catch (error) {
  console.log(error.message);
}

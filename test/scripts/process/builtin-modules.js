console.log(process.getBuiltinModule('node:path') === require('path'), process.getBuiltinModule('lodash'));
console.log(process.getBuiltinModule('internal/errors'), process.getBuiltinModule('test'));
console.log(typeof process.binding('natives').events, process.binding('constants').fs.O_RDONLY);
try {
  process.binding('nothing');
} catch (error) {
  console.log(error.message);
}

const protobuf = require('protobufjs');

const schema =
  'syntax = "proto3"; message Row { string name = 1; repeated sint64 sums = 2; map<string, double> rates = 3; }';
const Row = protobuf.parse(schema).root.lookupType('Row');
const bytes = Row.encode(Row.fromObject({ name: 'é', sums: ['-9007199254740993', 1], rates: { a: 0.1 } })).finish();
console.log(bytes, Row.decode(bytes).toJSON());

import json5 from 'json5';

console.log(json5.stringify(json5.parse("// note\n{ a: .5, 'b': [+1, 0xA, Infinity,], ünï: 'x\\\ny' }"), null, 2));

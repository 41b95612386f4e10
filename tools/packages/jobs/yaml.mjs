import { parseDocument } from 'yaml';

const document = parseDocument('# settings\nserver:\n  port: 80 # default\n  hosts: [a, b]\nkey: !!binary aGk=\n');
document.setIn(['server', 'port'], 8080);
document.addIn(['server', 'hosts'], 'c');
console.log(`${document}`, document.toJS(), parseDocument('a: 1\na: 2').errors[0].message);

const net = require('node:net');

console.log(['1.2.3.4', '01.2.3.4', '256.1.1.1', '::', '::ffff:1.2.3.4', 'fe80::1%lo', '1::2::3', 'a'].map(net.isIP));
const list = new net.BlockList();
list.addAddress('1.1.1.1');
list.addRange('10.0.0.5', '10.0.1.0');
list.addSubnet('fd00::', 8, 'ipv6');
console.log(list.rules);
console.log(
  list.check('10.0.0.255'),
  list.check('10.0.1.1'),
  list.check('::ffff:1.1.1.1', 'ipv6'),
  list.check('fd01::', 'ipv6'),
);
console.log(net.SocketAddress.parse('[0:0::1]:8080').toJSON(), net.SocketAddress.parse('nonsense'));

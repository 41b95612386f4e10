console.log(String(process), process instanceof require('events'), require('process') === process);
console.log(process.version === `v${process.versions.node}`, process.release.name, process.versions.node.split('.')[0]);
console.log(process.argv.length, process.argv[0] === process.execPath, process.argv[1] === __filename);
for (const name of ['pid', 'ppid', 'platform', 'arch', 'title', 'send', 'permission'])
  console.log(name, typeof process[name]);

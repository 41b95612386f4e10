const list = [1, [2]];
list.push(list);
list[1].push(list, list[1]);
console.log(list.join('-'), `${list}`, list.toLocaleString('en'));
const twice = [3];
console.log([twice, twice].join());

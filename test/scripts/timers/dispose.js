setTimeout(() => console.log('never'), 1)[Symbol.dispose]();
const immediate = setImmediate(() => console.log('never'));
immediate[Symbol.dispose]();
console.log(immediate.hasRef(), immediate._destroyed);

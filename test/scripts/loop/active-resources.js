const count = (type) => process.getActiveResourcesInfo().filter((each) => each === type).length;
const timer = setTimeout(() => console.log('inside', count('Timeout')), 1);
const idle = setTimeout(() => {}, 1000).unref();
const immediate = setImmediate(() => {});
console.log(count('Timeout'), count('Immediate'));
clearImmediate(immediate);
console.log(count('Immediate'), timer.hasRef(), idle.hasRef());

async function worker(name) {
  console.log(name, 'starts');
  await null;
  console.log(name, 'after a value');
  await new Promise(process.nextTick);
  console.log(name, 'after a tick');
  await new Promise(setImmediate);
  console.log(name, 'after an immediate');
}
worker('a');
worker('b');
process.nextTick(() => console.log('tick'));

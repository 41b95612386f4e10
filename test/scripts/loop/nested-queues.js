process.nextTick(() => {
  console.log('tick 1');
  Promise.resolve().then(() => {
    console.log('promise in tick');
    process.nextTick(() => console.log('tick in promise'));
    Promise.resolve().then(() => console.log('promise in promise'));
  });
  process.nextTick(() => console.log('tick in tick'));
});
process.nextTick(() => console.log('tick 2'));

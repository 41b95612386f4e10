async function fail() {
  await null;
  throw new Error('late');
}
async function gather() {
  await Promise.all([1, fail()]);
}
const framesOf = (error) => error.stack.match(/(?<=at )(async )?(fail|gather|Promise\.all \(.*\))/g);

gather().catch((error) => console.log(framesOf(error)));
Promise.all([Promise.all([0, 1, fail()])]).catch((error) => console.log(framesOf(error)));

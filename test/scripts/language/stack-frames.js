const show = ({ stack }) => console.log(stack.replaceAll(__dirname, '').replace(/\n.*node:.*/g, ''));

class Reader {
  constructor() {
    show(new Error('made'));
  }
  static parse(texts) {
    return texts.map((text) => JSON.parse(text));
  }
  async read() {
    await fail();
  }
}
async function fail() {
  await null;
  throw new RangeError('late');
}
function Legacy() {}
Legacy.prototype.run = function () {
  return this.missing.field;
};
for (const body of [() => Reader.parse(['']), () => new Legacy().run()]) {
  try {
    body();
  } catch (error) {
    show(error);
  }
}
new Reader().read().catch(show);

const { Basket } = require('../src/basket.js');

describe('a basket', () => {
  test.each([1, 3])('adds up %i', (count) => expect(new Basket().add('tea', 350, count).total).toBe(350 * count));

  test('refuses fractions', () => expect(() => new Basket().add('tea', 3.5)).toThrow(TypeError));

  test('prints a receipt', () => {
    expect(new Basket().add('tea', 350).receipt()).toMatchInlineSnapshot(`
[
  "1 x tea: €3.50",
]
`);
  });

  test('fails, to show the report', () => {
    expect({ total: new Basket().total }).toEqual({ total: 1 });
  });
});

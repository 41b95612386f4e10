jest.mock('../src/money.js');
const { format } = require('../src/money.js');
const { Basket } = require('../src/basket.js');

test('mocks a module', () => {
  format.mockReturnValue('free');
  expect(new Basket().add('tea', 350).receipt()).toEqual(['1 x tea: free']);
});

test('fakes timers', async () => {
  jest.useFakeTimers();
  const rung = new Promise((resolve) => setTimeout(resolve, 60_000, 'ring'));
  jest.runAllTimers();
  await expect(rung).resolves.toBe('ring');
});

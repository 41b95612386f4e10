// The files and tools that `scripts.txt` works on. All of it is made up.

const REGIONS = ['north', 'south', 'east', 'west'];
const PRODUCTS = ['kettle', 'lamp', 'chair, oak', 'desk', 'café table'];
const PATHS = ['/', '/cart', '/api/orders', '/api/users', '/login'];

const list = (length, make) => Array.from({ length }, (_, index) => make(index));
const day = (index) => new Date(Date.UTC(2024, 0, 1 + index)).toISOString();

const users = list(25, (index) => ({
  id: index + 1,
  name: `User ${index + 1}`,
  email: index % 7 === 3 ? `user${index + 1}(at)example.test` : `user${index + 1}@example.test`,
  plan: ['free', 'pro', 'team'][index % 3],
  createdAt: day(index * 9),
}));

const orders = list(200, (index) => ({
  id: 1000 + index,
  userId: ((index * 7) % 25) + 1,
  product: PRODUCTS[(index * 3) % 5],
  region: REGIONS[(index * 5 + (index >> 3)) % 4],
  quantity: (index % 4) + 1,
  price: ((index * 37) % 90) + 9.5,
  date: day(index).slice(0, 10),
}));

const cell = (value) => (String(value).includes(',') ? `"${value}"` : value);
const csv = (rows) => `${[Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => row.map(cell)).join('\n')}\n`;
const logLine = (index) =>
  `10.0.0.${index % 9} - - [${day(index % 5)}] "GET ${PATHS[index % 5]} HTTP/1.1" ${index % 11 ? 200 : 500} ${(index * 53) % 900}`;

export const files = {
  'data/orders.csv': csv(orders),
  'data/users.json': JSON.stringify(users, null, 2),
  'data/events.jsonl': list(120, (index) =>
    JSON.stringify({
      user: index % 10,
      type: ['view', 'view', 'cart', 'buy'][((index * index) % 7) % 4],
      at: index * 61,
    }),
  ).join('\n'),
  'data/access.log': list(300, logLine).join('\n'),
  'data/export.csv': '\ufeffName;Amount\r\nZoë;1.234,50\r\nJosé;99,00\r\n',
  'docs/intro.md': '# Intro\n\nThe quick brown fox. The lazy dog.\n\n## Use\n\nTODO: write the rest\n',
  'docs/guides/setup.md': '# Setup\n\nInstall the thing, then run the thing.\nTODO: add Windows\n',
  'helpers.js': 'exports.round = (n) => Math.round(n * 100) / 100;',
};

const refusal = (status, message) => Object.assign(new Error(message), { status });

export function makeTools() {
  let searches = 0;
  return {
    listUsers: async ({ page = 1, perPage = 10 } = {}) => ({
      items: users.slice((page - 1) * perPage, page * perPage),
      nextPage: page * perPage < users.length ? page + 1 : null,
    }),
    async getUser(id) {
      if (users[id - 1] === undefined) throw refusal(404, `No user ${id}`);
      return users[id - 1];
    },
    getOrders: async ({ userId } = {}) => orders.filter((order) => userId === undefined || order.userId === userId),
    score: async (id) => (id * 31) % 100,
    async search(text) {
      if (++searches % 3 !== 0) throw refusal(429, 'Too many requests');
      return PRODUCTS.filter((product) => product.includes(text));
    },
    notify: async (to, text) => ({ to, length: text.length }),
  };
}

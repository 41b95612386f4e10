import Fuse from 'fuse.js';

const books = Array.from({ length: 2000 }, (_, id) => ({
  title: `${['river', 'mountain', 'harbour'][id % 3]} story ${id}`,
}));
console.log(new Fuse(books, { keys: ['title'], includeScore: true }).search('harbor stroy 122', { limit: 3 }));

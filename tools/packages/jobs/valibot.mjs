import * as v from 'valibot';

const schema = v.array(v.object({ id: v.pipe(v.number(), v.integer()), mail: v.pipe(v.string(), v.email()) }));
const rows = Array.from({ length: 5000 }, (_, id) => ({
  id: id % 2000 === 1 ? id + 0.5 : id,
  mail: `u${id}@example.com`,
}));
console.log(v.flatten(v.safeParse(schema, rows).issues));

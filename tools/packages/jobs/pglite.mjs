import { PGlite } from '@electric-sql/pglite';

const db = new PGlite();
await db.exec('CREATE TABLE events (id serial PRIMARY KEY, body jsonb)');
await db.query(`INSERT INTO events (body)
  SELECT jsonb_build_object('kind', n % 5, 'hash', md5(n::text)) FROM generate_series(1, 3000) n`);
const summary = `SELECT body->'kind' AS kind, count(*), min(body->>'hash') FROM events WHERE id > $1 GROUP BY 1 ORDER BY 1`;
console.log((await db.query(summary, [10])).rows);
await db
  .transaction(async (transaction) => {
    await transaction.query('DELETE FROM events');
    await transaction.query('SELECT 1 / 0');
  })
  .catch((error) => console.log(error.message));
console.log((await db.query('SELECT count(*) FROM events')).rows);
await db.close();

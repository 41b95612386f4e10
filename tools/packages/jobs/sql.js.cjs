const initSqlJs = require('sql.js');

initSqlJs().then(({ Database }) => {
  const db = new Database();
  db.run('CREATE TABLE orders (customer TEXT, total REAL)');
  const insert = db.prepare('INSERT INTO orders VALUES (?, ?)');
  for (let index = 0; index < 2000; index++) insert.run([`née ${index % 7}`, index / 4]);
  insert.free();
  const copy = new Database(db.export());
  console.log(copy.exec('SELECT customer, sum(total) FROM orders GROUP BY 1 ORDER BY 2 DESC LIMIT 3')[0]);
  try {
    copy.exec('SELECT missing FROM orders');
  } catch (error) {
    console.log(error.message);
  }
  copy.create_function('shout', (text) => text.toUpperCase());
  console.log(copy.exec('SELECT shout(min(customer)) FROM orders')[0].values);
});

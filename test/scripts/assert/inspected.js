try {
  require('node:assert').strictEqual('a\n'.repeat(30), { a: 1 });
} catch (error) {
  console.log(
    require('node:util')
      .inspect(error)
      .replace(/\n +at .*/g, ''),
    error.actual.length,
  );
}

const headers = new Headers({ 'X-B': ' padded ', 'x-a': '1' });
headers.append('X-A', '2');
headers.append('Set-Cookie', 'a=1');
headers.append('set-cookie', 'b=2');
console.log([...headers], headers.get('X-a'), headers.getSetCookie(), headers.get('missing'));
console.log(new Headers([['Name', 'value']]));

const attempts = [
  () => headers.set('bad name', '1'),
  () => headers.set('name', 'two\r\nlines'),
  () => headers.set('name', '€'),
  () => new Headers([['lonely']]),
  () => Response.error().headers.set('name', '1'),
];
for (const attempt of attempts) {
  try {
    attempt();
  } catch (error) {
    console.log(`${error}`);
  }
}

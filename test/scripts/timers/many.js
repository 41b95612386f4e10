let fired = 0;
let inOrder = true;
const last = new Map();
for (let index = 0; index < 20000; index++) {
  const delay = (index % 7) + 1;
  const timer = setTimeout(() => {
    inOrder &&= index > (last.get(delay) ?? -1);
    last.set(delay, index);
    fired++;
  }, delay);
  if (index % 4 === 0) clearTimeout(timer);
}
process.on('exit', () => console.log(fired, inOrder));

import { Box, render, Static, Text, useApp } from 'ink';
import { createElement as h, useEffect, useState } from 'react';
import { Basket } from './basket.js';

const lines = new Basket().add('tea', 350).add('抹茶', 900, 2).receipt();

function Screen() {
  const [count, setCount] = useState(0);
  const { exit } = useApp();
  useEffect(() => {
    if (count === lines.length) exit();
    else setTimeout(setCount, 1, count + 1);
  }, [count, exit]);
  return h(
    Box,
    { flexDirection: 'column' },
    h(Static, { items: lines.slice(0, count) }, (line) => h(Text, { key: line, color: 'green' }, line)),
    h(Box, { borderStyle: 'round', width: 30, justifyContent: 'center' }, h(Text, null, `${count} scanned`)),
  );
}

await render(h(Screen)).waitUntilExit();

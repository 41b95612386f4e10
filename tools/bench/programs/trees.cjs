const grow = (depth) => (depth === 0 ? { left: null, right: null } : { left: grow(depth - 1), right: grow(depth - 1) });
const count = ({ left, right }) => (left === null ? 1 : 1 + count(left) + count(right));
const lasting = grow(13);
let nodes = 0;
for (let round = 0; round < 60; round++) nodes += count(grow(11));
module.exports = nodes + count(lasting);

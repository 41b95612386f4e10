let records = Array.from({ length: 3000 }, (_, id) => ({ id, name: `user ${id}`, tags: ['a', 'b'], score: id / 4 }));
for (let round = 0; round < 8; round++) records = JSON.parse(JSON.stringify(records));
module.exports = JSON.stringify(records).length;

let length = 0;
for (let round = 0; round < 30; round++) {
  let text = '';
  for (let n = 0; n < 2000; n++) text += `item ${n * round},`;
  const words = text.split(',').map((word) => word.trim().toUpperCase().slice(2).padStart(12, '.'));
  length += words.filter((word) => word.includes('7')).join('|').length;
}
module.exports = length;

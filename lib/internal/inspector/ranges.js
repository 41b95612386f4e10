// From the counts of a function's blocks to the nested ranges that V8 would report for them.

/** @typedef {{ startOffset: number, endOffset: number, count: number }} Range an end of -1 is open */

/** @param {Range} a @param {Range} b */
const byNesting = (a, b) => a.startOffset - b.startOffset || b.endOffset - a.endOffset;

/**
 * Keeps the blocks that `keeps` returns true for. It may change a block, and the next one within the same parent.
 * @param {Range} whole
 * @param {Range[]} blocks
 * @param {(block: Range, parent: Range, next: Range | undefined) => boolean} keeps
 */
function sweep(whole, blocks, keeps) {
  const open = [whole];
  return blocks.sort(byNesting).filter((block, index) => {
    while (open.length > 1 && open[open.length - 1].endOffset <= block.startOffset) open.pop();
    const [parent, next] = [open[open.length - 1], blocks[index + 1]];
    return keeps(block, parent, next?.startOffset < parent.endOffset ? next : undefined) && open.push(block);
  });
}

/** @param {Range} block @param {Range} _ @param {Range | undefined} next */
function joinNeighbours(block, _, next) {
  if (next?.startOffset !== block.endOffset || next.count !== block.count) return true;
  next.startOffset = block.startOffset;
  return false;
}

/** @param {Range} whole the function's own range @param {Range[]} counted @returns {Range[]} */
function blockRanges(whole, counted) {
  let blocks = counted
    .sort(byNesting)
    .filter((block, index) => block.endOffset >= 0 || block.startOffset !== counted[index - 1]?.startOffset);
  blocks = sweep(whole, blocks, (block, parent, next) => {
    // A function's closing brace is never left uncovered.
    if (block.endOffset < 0) block.endOffset = next?.startOffset ?? parent.endOffset - Number(parent === whole);
    return block.startOffset < whole.endOffset;
  });
  blocks = sweep(whole, blocks, joinNeighbours);
  blocks = sweep(whole, blocks, (block, _, next) => {
    if (next === undefined || byNesting(block, next) !== 0) return true;
    next.count = Math.max(next.count, block.count);
    return false;
  });
  blocks = sweep(whole, blocks, (block, parent) => block.count !== parent.count);
  return sweep(whole, blocks, joinNeighbours).filter(({ startOffset, endOffset }) => startOffset < endOffset);
}

module.exports = { blockRanges };

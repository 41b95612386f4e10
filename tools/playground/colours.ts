/** Turns a terminal's escape codes into styles. */
import { createAnsiSequenceParser, createColorPalette, namedColors, type ParseToken } from 'ansi-sequence-parser';

export interface Piece {
  text: string;
  style: string;
}

/** In the order of `namedColors`. The usual ones are too dark for this page. */
const COLOURS = `#5c6370 #ef8189 #98c379 #e5c07b #61afef #c678dd #56b6c2 #d7dae0
  #959dab #ff9ca3 #b5e890 #ffdc99 #8cc8ff #dfa1f2 #7fdce8 #ffffff`.split(/\s+/);
const palette = createColorPalette(
  Object.fromEntries(namedColors.map((name, index) => [name, COLOURS[index]])) as never,
);

const DECORATIONS = {
  bold: 'font-weight: bold',
  dim: 'opacity: 0.7',
  italic: 'font-style: italic',
  underline: 'text-decoration: underline',
  overline: 'text-decoration: overline',
  strikethrough: 'text-decoration: line-through',
  hidden: 'visibility: hidden',
  reverse: '',
};

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: they are what is being looked for.
/** A sequence for the cursor or colours, a title or a link, or a stray escape. */
const ESCAPE = /\x1b(?:\[[0-?]{0,60}[ -/]?[@-~]|\][^\x07\x1b]{0,2000}(?:\x07|\x1b\\)|\([A-B]|[78c]|)/g;
const COLOURING = /^\x1b\[[\d;]*m$/;
const UNFINISHED = /\x1b(?:\[[0-?]{0,60})?$/;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: see above.

function styleOf({ foreground, background, decorations }: ParseToken): string {
  const [ink, paper] = [foreground, background].map((colour) => colour && palette.value(colour));
  const [text, behind] = decorations.has('reverse') ? [paper ?? 'var(--panel)', ink ?? 'var(--text)'] : [ink, paper];
  const rules = [text && `color: ${text}`, behind && `background: ${behind}`];
  return [...rules, ...Array.from(decorations, (name) => DECORATIONS[name])].filter(Boolean).join('; ');
}

/** Gives a reader for one stream, in which a colour, or a code itself, can go on from one write to the next. */
export function colourReader(): (text: string) => Piece[] {
  const parser = createAnsiSequenceParser();
  let held = '';
  return (written) => {
    const text = held + written;
    held = UNFINISHED.exec(text.slice(-64))?.[0] ?? '';
    // The parser knows only colours, and not that a code with no number is 0.
    const known = text
      .slice(0, text.length - held.length)
      .replace(ESCAPE, (code) => (COLOURING.test(code) ? code.replace(/\[(?=[;m])/, '[0') : ''));
    return parser.parse(known).map((token) => ({ text: token.value, style: styleOf(token) }));
  };
}

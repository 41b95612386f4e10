/** An object that is being shown. Only a list has a length. */
type Inspected = Fields & { length: number };

interface InspectOptions extends Fields {
  breakLength: number;
  colors?: boolean;
  compact: number | boolean;
  depth: number | null;
  maxArrayLength?: number | null;
  maxStringLength?: number | null;
  numericSeparator?: boolean;
  showHidden?: boolean;
  sorted?: boolean | ((one: string, other: string) => number);
  stylize?(text: string, style: string): string;
}

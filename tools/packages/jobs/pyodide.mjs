import { loadPyodide } from 'pyodide';

const python = await loadPyodide();
python.globals.set('prices', python.toPy([3, 1, 4, 1, 5]));
python.globals.set('label', (value) => `€${value}`);
console.log(
  python.runPython(`
import json, re, statistics
from fractions import Fraction
json.dumps([label(statistics.median(prices)), re.findall(r"\\d+", "a12b345"), str(sum(Fraction(1, n) for n in range(1, 30)))])`),
);
for (const code of ['1 / 0', 'def deep(): deep()\ndeep()']) {
  try {
    python.runPython(code);
  } catch (error) {
    console.log(error.type);
  }
}
console.log(await python.runPythonAsync('import asyncio\nawait asyncio.sleep(0.01)\n"awake"'));

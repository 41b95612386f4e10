import { parse, stringify } from 'smol-toml';

console.log(
  stringify(parse('title = "é"\nat = 1979-05-27T07:32:00Z\n[a.b]\nlist = [0xff, 1e3, inf]\n[[c]]\nd = """\nx"""\n')),
);

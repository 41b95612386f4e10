import { glob, globSync } from 'glob';

const cwd = new URL('../node_modules/semver', import.meta.url);
console.log((await glob('**/*.{js,json}', { cwd, ignore: 'functions/**' })).sort(), globSync('*/', { cwd }).sort());

process.env.MINIRT_KEPT = 'mine';
process.loadEnvFile('fixtures/settings.env');
console.log([process.env.MINIRT_KEPT, process.env.MINIRT_QUOTED, process.env.MINIRT_PLAIN]);

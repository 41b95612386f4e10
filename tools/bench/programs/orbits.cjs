function advance(bodies, dt) {
  for (const a of bodies) {
    for (const b of bodies) {
      if (a === b) continue;
      const dx = a.x - b.x;
      const dy = a.y - b.y;
      const squared = dx * dx + dy * dy;
      const pull = (dt * b.mass) / (squared * Math.sqrt(squared));
      a.vx -= dx * pull;
      a.vy -= dy * pull;
    }
  }
  for (const body of bodies) {
    body.x += dt * body.vx;
    body.y += dt * body.vy;
  }
}
const system = [1, 2, 3, 4, 5].map((n) => ({ x: n * 1.5, y: 0.1, vx: 0.01, vy: n / 7, mass: n / 100 }));
for (let step = 0; step < 12_000; step++) advance(system, 0.001);
module.exports = system[0].x.toFixed(6);

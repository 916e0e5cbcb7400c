// What a mission's script does, many times over. The same text runs in the sandbox and natively.

const units = Array.from({ length: 1000 }, (_, id) => ({ id, x: id % 37, y: id % 91, vx: 0.5, vy: -0.25, health: 100 }));

function* patrol(points) {
  for (;;) yield* points;
}

globalThis.workloads = {
  objects() {
    for (let round = 0; round < 10; round++) {
      for (const unit of units) {
        unit.x += unit.vx * 0.05;
        unit.y += unit.vy * 0.05;
        if (Math.hypot(unit.x, unit.y) > 80) unit.health = (unit.health + 99) % 100;
      }
    }
  },
  sorting() {
    return units.filter((unit) => unit.id % 4 > 0).sort((a, b) => a.y - b.y || a.x - b.x).map((unit) => unit.id);
  },
  collections() {
    const [cells, route] = [new Map(), patrol(units)];
    for (let step = 0; step < 2000; step++) {
      const unit = route.next().value;
      const key = `${Math.floor(unit.x / 4)},${Math.floor(unit.y / 4)}`;
      cells.set(key, (cells.get(key) ?? new Set()).add(unit));
    }
    return JSON.stringify([...cells].map(([key, inside]) => ({ key, count: inside.size })));
  },
};

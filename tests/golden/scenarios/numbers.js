// All that gives other bits, or another order, in an engine that is compiled for its machine.

const bits = new DataView(new ArrayBuffer(8));
let digest = 0n;

function mix(...numbers) {
  for (const number of numbers) {
    bits.setFloat64(0, number);
    digest = BigInt.asUintN(64, digest * 1099511628211n + bits.getBigUint64(0));
  }
}

function* wander(id) {
  for (let angle = id; ; angle += Math.random() * 1e3) yield { id, x: Math.cos(angle), y: Math.tan(angle) };
}

const walkers = Array.from({ length: 6 }, (_, id) => wander(id));
const visits = new Map();

ss.onTick((tick) => {
  const steps = walkers.map((walker) => walker.next().value);
  for (const { x, y } of steps) {
    mix(Math.hypot(x, y, tick), Math.sin(y * 1e15), Math.atan2(y, x), Math.exp(x), Math.cbrt(y));
    // Many of these are NaNs, whose sign and payload differ between processors.
    mix(Math.log(x), Math.acos(y), Math.sqrt(x), x ** y, (x - x) / (y - y), Math.fround(y * Infinity - Infinity));
  }
  // The second order contradicts itself, so its result is the algorithm's own.
  mix(...steps.sort((a, b) => Math.sign(a.x) - Math.sign(b.x)).map(({ id }) => id));
  mix(...steps.sort(() => Math.random() - 0.5).map(({ id }) => id));
  visits.set(steps[0], tick).set(walkers[tick % walkers.length], -tick);
  if (tick % 3 === 0) visits.delete(visits.keys().next().value);
  mix(...visits.values(), Number(steps[0].y.toPrecision(7)), Date.now());
  ss.storage.digest = digest.toString(16);
});

ss.onStart(async () => {
  for (ss.storage.waits = []; ; ) ss.storage.waits.push(await ss.waitTicks(1 + Math.random() * 9));
});

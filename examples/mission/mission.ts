// A mission of three stages, each of which is straight-line code that waits.

import { type Wave, fight } from "./waves";

const [PLAYER, RAIDERS] = [1, 2];
const WAVES: Wave[] = [
  { raiders: 3, warningSeconds: 1 },
  { raiders: 5, warningSeconds: 2 },
];

async function march() {
  ss.message("Take the rangers to the outpost.");
  await ss.nextEnter("outpost", { owner: PLAYER });
}

async function defend() {
  while (ss.storage.wavesBeaten < WAVES.length) {
    ss.setVariable("wave", ss.storage.wavesBeaten + 1);
    await fight(WAVES[ss.storage.wavesBeaten], RAIDERS);
    ss.storage.wavesBeaten++;
  }
}

async function escort() {
  const cart = ss.units({ type: "cart" })[0] ?? ss.spawn(1, "cart", PLAYER, [22, 10])[0];
  ss.message("See the cart home.");
  ss.order(cart, "move", "home");
  const winner = await Promise.race([
    ss.nextEnter("home", { unit: cart }).then(() => PLAYER),
    ss.nextDeath({ unit: cart }).then(() => RAIDERS),
  ]);
  ss.victory(winner);
}

const STAGES = [march, defend, escort];

async function play() {
  for (; ss.storage.stagesDone < STAGES.length; ss.storage.stagesDone++) {
    const stage = STAGES[ss.storage.stagesDone];
    ss.setVariable("stage", stage.name);
    console.log(`stage ${stage.name} begins`);
    await stage();
  }
}

// A save keeps everything. If this file is edited, only the storage is kept, and play goes on from it.
ss.storage.stagesDone ??= 0;
ss.storage.wavesBeaten ??= 0;
ss.onStart(play);
ss.onLoad(() => ss.waitTicks(1).then(play));

ss.onDeath({ type: "ranger" }, () => {
  ss.storage.rangersLost = (ss.storage.rangersLost ?? 0) + 1;
  if (ss.count({ type: "ranger" }) === 0) ss.victory(RAIDERS);
});

// Waits for deaths and for time, for ever, and makes garbage as it goes.

async function mourn() {
  for (;;) {
    const { player } = await ss.nextDeath();
    ss.storage.mourned = (ss.storage.mourned ?? 0) + 1;
    await ss.wait(2);
    const nearest = ss.units({ owner: player, type: "rifle" }).slice(0, 3);
    ss.order(nearest, "attack_move", [Math.random() * 36, 7]);
  }
}

ss.onStart(mourn);

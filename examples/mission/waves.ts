export interface Wave {
  raiders: number;
  warningSeconds: number;
}

/** Ends when the last raider has died. */
export async function fight({ raiders, warningSeconds }: Wave, owner: ss.Player) {
  ss.message(`${raiders} raiders are at the gate.`);
  await ss.wait(warningSeconds);
  const band = ss.spawn(raiders, "raider", owner, [44, 8 + 4 * Math.random()]);
  ss.order(band, "attack_move", "outpost");
  await ss.until(() => ss.count({ owner }) === 0, 5);
}

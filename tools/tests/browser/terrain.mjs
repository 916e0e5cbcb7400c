// The page that cli/viewer/terrain.rs describes.

import assert from "node:assert/strict";

export async function terrain(tab) {
  await tab.call(() => (viewer.camera.fit(viewer.camera.world), viewer.redraw()));
  const ground = async (x, y) => (await tab.colourAt("ground", x, y)).brightness;
  const grass = await ground(16.5, 17.5);
  assert.ok((await ground(35.5, 25.5)) > 1.4 * grass, "high ground is paler");
  await tab.press("End");
  assert.ok((await ground(16.5, 17.5)) > 1.3 * grass, "the new road");
  await tab.press("Home");
  assert.equal(await ground(16.5, 17.5), grass);

  const isSolid = async (x, y) => (await tab.colourAt("figures", x, y)).opacity > 150;
  assert.deepEqual([await isSolid(18, 4), await isSolid(18, 12)], [true, false]);
  assert.deepEqual([await isSolid(1.5, 12), await isSolid(10.5, 12)], [true, false]);
  assert.deepEqual([await isSolid(1.65, 13.5), await isSolid(10.65, 13.5)], [false, true]);

  await tab.press("End");
  const route = () => tab.call(() => viewer.reel.routes.ahead(5, viewer.locate({ index: 5 }), 20));
  const [[fromX, fromY], [toX, toY]] = (await route()).slice(-2);
  assert.ok(fromY < 10 && toY === 36, "it comes down from the ramp");
  const isOnRoute = async () =>
    (await tab.colourAt("figures", (fromX + toX) / 2, (fromY + toY) / 2)).opacity > 50;
  assert.equal(await isOnRoute(), false);
  await tab.call(() => viewer.choose({ index: 5, generation: 1 }));
  assert.equal(await isOnRoute(), true);
  await tab.press("1");
  assert.equal(await isOnRoute(), false);
}

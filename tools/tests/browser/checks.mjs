// Uses the pages that cli/viewer/pages.rs wrote into a folder, as a reader would:
// node checks.mjs FOLDER BROWSER
// With SAMESTEP_SCREENSHOTS set to a folder, it leaves there how each looked at the end.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { withTab } from "./browsers.mjs";
import { fogBeyondTheGrid, layers } from "./layers.mjs";
import { clicksOnFields, clicksOnTheLog, findBox, focusStays } from "./play.mjs";
import { terrain } from "./terrain.mjs";
import { deaths, entitiesOfAnotherSide, largeDesync, secrets, wholeLog } from "./truth.mjs";

const [folder, browser] = process.argv.slice(2);
const readJson = (name) => JSON.parse(readFileSync(join(folder, name), "utf8"));
const [HOSTILE, HOSTILE_FILE] = readJson("hostile.json");
const [PLAYER_1, PLAYER_2] = ["#55aaff", "#ff6e4f"];
/** Magenta, as its smoothed edge may round it. */
const ALARM = /^#f.[56].[cd].$/;

const figureAt = async (tab, x, y, above = 2) => (await tab.colourAt("figures", x, y, above)).hex;
const isRinged = async (tab, x, y) => {
  const colours = await Promise.all([6, 7].map((above) => figureAt(tab, x, y, above)));
  return colours.some((hex) => ALARM.test(hex));
};

async function playingAndScrubbing(tab) {
  assert.equal(await tab.tick(), 0);
  assert.equal(await figureAt(tab, -20, 10), PLAYER_2);
  // It slows to a standstill, so that however late the click comes, the match is not over.
  await tab.call(() => {
    const { advance } = viewer;
    viewer.advance = (now) => (viewer.time > 2 ? viewer.redraw() : advance.call(viewer, now));
  });
  await tab.press(" ");
  await tab.until(() => viewer.time > 2);
  await tab.clickOn("#play");
  assert.ok(await tab.call(() => delete viewer.advance && !viewer.isPlaying));
  const paused = await tab.tick();
  assert.equal(await figureAt(tab, paused - 20, 0), PLAYER_1);
  assert.equal(await tab.tick(), paused);

  await tab.drag(await tab.pointIn("#timeline", { across: 0.1 }), await tab.pointIn("#timeline"));
  assert.equal(await tab.tick(), 30);
  await tab.press("ArrowRight", "ArrowRight", "ArrowLeft");
  assert.equal(await tab.tick(), 31);
  await tab.press("]", "]", " ");
  await tab.untilText("#tick", "tick 60");
  assert.equal(await tab.call(() => document.getElementById("speed").value), "4");
  assert.equal(await tab.text("#legend"), "Player 13Player 22");
}

async function exactFields(tab) {
  await tab.clickOn("#timeline");
  await tab.untilText("#values", "shaken7");
  await tab.untilText("#values", "[1].message.peal12");
  const { values } = readJson("values.json");
  for (let row = 0; row < 6; row++) {
    await tab.click(await tab.pointAt(10, 10 * row));
    await tab.untilText("#values h2", `Entity ${row}v1`);
    const shown = Object.fromEntries(await tab.rows("#values tr"));
    const sorts = [0, 1, 2, 3].map((at) => shown[`sorts[${at}]`]).join(", ");
    const fields = ["ripeness", "serial", "neighbour", "seeds"].map(
      (name) => `${name}: ${shown[name]}`,
    );
    const inspected = values.find(
      (it) => it.holder === `entity ${row}v1` && it.id === "orchard.fruit",
    );
    assert.equal(`{${fields.join(", ")}, sorts: [${sorts}]}`, inspected.value);
    assert.deepEqual([shown.position, shown["[0].depth"]], [`10, ${10 * row}, 0`, "0.1"]);
  }
  await tab.press("End");
  await tab.untilText("#values", "Destroyed on tick 40.");
  await tab.press("Home");
  await tab.untilText("#values", "after tick 0");
  await tab.clickOn("#values td button", { text: "4v1" });
  await tab.untilText("#values h2", "Entity 4v1");
}

async function marksAndHostileText(tab) {
  await tab.press("r", "Home");
  await tab.clickOn("#timeline", { across: 0.337, down: 0.1 });
  assert.equal(await tab.tick(), 20);
  await tab.clickOn("#tabs button", { text: "Log" });
  await tab.untilText("#entries", "orchard.shake Player 2strength 7");
  await tab.untilText("#entries", HOSTILE);
  assert.equal(await tab.text("#banners"), HOSTILE);
  await tab.clickOn("#filters button", { text: "orchard.cry" });
  assert.doesNotMatch(await tab.text("#entries"), /orchard.cry/);
  await tab.press("End", ",");
  assert.equal(await tab.tick(), 20);
}

async function panAndZoom(tab) {
  const near = (a, b) => assert.ok(Math.hypot(a[0] - b[0], a[1] - b[1]) < 3, `${a} is not ${b}`);
  const [from, other] = [await tab.pointAt(0, 20), await tab.pointAt(0, 30)];
  const to = [from[0] + 90, from[1] - 40];
  await tab.drag(from, to);
  near(await tab.pointAt(0, 20), to);
  await tab.page.mouse.wheel({ deltaY: -300 });
  await tab.until((gap) => viewer.camera.scale * 10 > 1.5 * gap, other[1] - from[1]);
  near(await tab.pointAt(0, 20), to);
  assert.equal(await figureAt(tab, 0, 20), PLAYER_1);
  await tab.press("r");
  near(await tab.pointAt(0, 20), from);
}

async function fog(tab) {
  const ground = async (x, y) => (await tab.colourAt("ground", x, y)).brightness;
  await tab.press("r");
  const [near, far] = [await ground(6.5, 8.5), await ground(30.5, 8.5)];
  assert.equal(await figureAt(tab, 32, 8, 10), PLAYER_2);
  await tab.clickOn("#fogs button", { text: "1" });
  await tab.until(() => viewer.ground.fog);
  assert.equal((await tab.colourAt("figures", 32, 8, 10)).opacity, 0);
  assert.equal(await ground(6.5, 8.5), near);
  assert.ok((await ground(30.5, 8.5)) < far / 2);
  await tab.press("2");
  await tab.until(() => viewer.ground.fog.levels[8 * 40 + 30] > 0);
  assert.equal((await tab.colourAt("figures", 4, 8, 6)).opacity, 0);
  assert.equal(await ground(30.5, 8.5), far);
}

async function shots(tab) {
  await tab.press("1");
  await tab.clickOn("#tabs button", { text: "Log" });
  await tab.untilText("#entries", "rts.fired");
  const tick = await tab.call(
    () => viewer.history.feeds.find((feed) => feed.id === "rts.fired").ticks[3],
  );
  const lineOfFire = async () => {
    const colours = await Promise.all(
      [-1, 0, 1].map((above) => tab.colourAt("figures", 30, 8, above)),
    );
    return Math.max(...colours.map((colour) => colour.opacity));
  };
  await tab.call((tick) => viewer.seek(tick), tick);
  await tab.press("ArrowLeft");
  assert.equal(await lineOfFire(), 0);
  await tab.press("ArrowRight");
  assert.ok((await lineOfFire()) > 50);
  await tab.click(await tab.pointAt(32, 8));
  await tab.untilText("#values", "unit_typepost");
  await tab.untilText("#values", "group#");
}

async function groups(tab) {
  await tab.click(await tab.pointAt(32, 8));
  await tab.untilText("#values", "group<i>guard</i>");
  await tab.click(await tab.pointAt(4, 8));
  await tab.untilText("#values", "groupnone");
}

async function triggers(tab) {
  await tab.press("0", "Escape", "Home");
  await tab.untilText("#values", "falls0");
  assert.equal(await tab.text("#banners"), "");
  const [edge, inside] = [await tab.colourAt("ground", 28, 6), await tab.colourAt("ground", 29, 6)];
  assert.ok(edge.brightness > 1.3 * inside.brightness);
  await tab.press("End");
  await tab.untilText("#values", "falls1");
  assert.equal(await tab.text("#banners"), "Player 1 wins<b>Tombé</b>");
}

async function sampling(tab) {
  assert.match(
    await tab.text("#sampling"),
    /positions every \d+ ticks to 1\/\d+ m, fields every (\d+ or )?\d+ ticks/,
  );
  const placesAround = () => {
    const [from, to] = viewer.history.scenes.ticks.slice(-3);
    return [from, (from + to) / 2, to].map((time) => {
      viewer.seek(time);
      viewer.draw();
      const list = viewer.stage.placed.find((list) => list?.length);
      return list[1];
    });
  };
  const [before, between, after] = await tab.call(placesAround);
  assert.notEqual(before, after);
  assert.ok(Math.abs(between - (before + after) / 2) < 1e-6);
  await tab.call(() => viewer.seek(viewer.history.states.step + 1));
  await tab.clickOn("#find");
  await tab.page.keyboard.type("40");
  await tab.clickOn("#title");
  await tab.untilText("#values", "Entity 40v1");
  await tab.clickOn("#values p button", { text: "tick" });
  await tab.untilText("#values", "Exact values");
}

async function bundles(tab) {
  assert.equal(await tab.tick(), 30);
  assert.deepEqual(await tab.rows("#desync .differs"), [
    ["orchard.fruit seeds", "-3", "1", "-8"],
    ["sim.transform position.y", "30", "34", "25"],
  ]);
  await tab.untilText("#desync", HOSTILE_FILE);
  await tab.untilText("#desync", "player 2, outvoted");
  assert.deepEqual([await isRinged(tab, 10, 30), await isRinged(tab, 10, 10)], [true, false]);
  await tab.clickOn("#sides button", { text: "B " });
  assert.deepEqual(
    [await figureAt(tab, 10, 34, -2), await isRinged(tab, 10, 34)],
    [PLAYER_2, true],
  );
  await tab.click(await tab.pointAt(10, 34));
  await tab.untilText("#values", "Entity 3v1");
  const rows = await tab.rows("#values tr.differs");
  assert.deepEqual(rows, [
    ["position.y", "30", "34", "25"],
    ["seeds", "-3", "1", "-8"],
  ]);
}

async function divergingReplays(tab) {
  assert.equal(await tab.tick(), 35);
  await tab.untilText(
    "#desync",
    "first differ on tick 30. After tick 35, 2 values differ, in 1 entity",
  );
  assert.deepEqual((await tab.rows("#desync .differs"))[1], [
    "sim.transform position.y",
    "30",
    "34",
  ]);
  await tab.press("Home");
  assert.equal(await isRinged(tab, -20, 30), false);
  await tab.press("]", "]", "]", " ");
  await tab.until(() => !viewer.isPlaying);
  assert.deepEqual([await tab.tick(), await isRinged(tab, 15, 30)], [35, true]);
}

const departure = (tab) =>
  tab.untilText("#banners", "From tick 30 on this is not the recorded match");

async function unresolved(tab) {
  await tab.untilText("#desync", "player 2, unresolved");
  await tab.untilText("#desync", "nothing showed which side is wrong");
}

const PAGES = {
  yard: [layers],
  valley: [terrain],
  far: [fogBeyondTheGrid],
  tie: [unresolved],
  orchard: [playingAndScrubbing, exactFields, marksAndHostileText, panAndZoom],
  duel: [fog, shots, triggers, secrets],
  battle: [findBox, clicksOnFields, clicksOnTheLog, focusStays],
  sparse: [deaths, wholeLog],
  flock: [largeDesync, entitiesOfAnotherSide],
  groups: [groups],
  crowd: [sampling],
  bundles: [bundles],
  replays: [divergingReplays],
  departure: [departure, divergingReplays],
};

await withTab(browser, async (tab) => {
  for (const [name, checks] of Object.entries(PAGES)) {
    await tab.open(join(folder, `${name}.html`));
    try {
      for (const check of checks) {
        console.log(name, check.name);
        await check(tab);
      }
    } finally {
      const screenshots = process.env.SAMESTEP_SCREENSHOTS;
      if (screenshots) await tab.screenshot(join(screenshots, `${browser}-${name}.png`));
    }
    assert.equal(await tab.call(() => document.querySelectorAll("img").length), 0);
    assert.deepEqual(tab.faults, []);
  }
});

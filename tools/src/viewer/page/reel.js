// Some ticks of one world, as reel.rs packs them. Blocks are unpacked when they are needed.

const SCENE_COLUMNS = ["generation", "look", "x", "y", "heading", "health", "hiddenFrom"];
const SHOT_COLUMNS = ["tick", "x", "y", "dx", "dy", "isBlast", "owner"];
const FEED_HEAD_BYTES = 12;

class Reel {
  static async open(packed) {
    const reel = new Reel(packed);
    const [sceneBlocks, shots, feeds] = await Promise.all([
      Promise.all(packed.scenes.blocks.map(inflate)),
      inflate(packed.shots.block),
      Promise.all(packed.feeds.map(async (feed) => new Feed(feed, await inflate(feed.block)))),
    ]);
    const reader = new Reader(shots);
    for (const name of SHOT_COLUMNS) {
      let value = 0;
      const next = () => (value = (value + reader.change()) | 0);
      reel.shots[name] = Int32Array.from({ length: packed.shots.count }, next);
    }
    return Object.assign(reel, { sceneBlocks, feeds });
  }

  constructor(packed) {
    Object.assign(this, packed);
    this.looks = packed.scenes.looks;
    this.block = keepingLast(4, (number) => readScenes(this.sceneBlocks[number]));
    this.state = keepingLast(3, async (sample) => {
      return new State(await inflate(this.states.blocks[sample]), this.sections);
    });
    this.fog = keepingLast(4, async (sample) => readFogs(await inflate(this.fogs.blocks[sample])));
  }

  scene(sample) {
    const { scenesABlock } = this.scenes;
    return this.block(Math.floor(sample / scenesABlock))[sample % scenesABlock];
  }

  /** The scenes on either side of `time`, and how far it is from the one to the other. */
  around(time) {
    const { ticks } = this.scenes;
    const sample = Math.max(lastAtMost(ticks, time), 0);
    const next = Math.min(sample + 1, ticks.length - 1);
    const part = next === sample ? 0 : (time - ticks[sample]) / (ticks[next] - ticks[sample]);
    return { sample, before: this.scene(sample), after: this.scene(next), part };
  }

  /** Where an entity is at `time`, in metres, and its look; null if it has no place. */
  locate({ index, generation }, time) {
    const { before, after, part } = this.around(time);
    const found = before.generation[index] >>> 0;
    if (!found || (generation && generation !== found)) return null;
    const share = after.generation[index] === before.generation[index] ? part : 0;
    const along = (from, to) => (from + (share && (to - from) * share)) * this.scenes.quantum;
    const [x, y] = [along(before.x[index], after.x[index]), along(before.y[index], after.y[index])];
    return { x, y, generation: found, look: this.looks[before.look[index]] };
  }

  /** The indices that the scene before `sample` has, and it has lost. */
  losses(sample) {
    const [before, scene] = [this.scene(sample - 1), this.scene(sample)];
    if (!scene.losses) {
      scene.losses = [];
      before.generation.forEach((generation, index) => {
        if (generation && generation !== scene.generation[index]) scene.losses.push(index);
      });
    }
    return scene.losses;
  }
}

function readScenes(bytes) {
  const [reader, scenes] = [new Reader(bytes), []];
  while (reader.at < bytes.length) {
    const [count, scene] = [reader.number(), {}];
    for (const name of SCENE_COLUMNS) {
      const column = (scene[name] = new Int32Array(count));
      if (scenes.length) column.set(scenes.at(-1)[name].subarray(0, count));
      for (let index = 0; index < count; index++) column[index] += reader.change();
    }
    scenes.push(scene);
  }
  return scenes;
}

function readFogs(bytes) {
  const [reader, fogs] = [new Reader(bytes), []];
  while (reader.at < bytes.length) {
    const [width, height] = [reader.number(), reader.number()];
    fogs.push({ width, height, levels: reader.take(width * height) });
  }
  return fogs;
}

/** The commands or events of one type. */
class Feed {
  constructor(packed, bytes) {
    Object.assign(this, packed);
    this.planes = new Planes(bytes, FEED_HEAD_BYTES + packed.type.size);
    const head = new Planes(bytes.subarray(0, 5 * this.planes.count), 5);
    const heads = Array.from({ length: head.count }, (_, at) => head.row(at));
    this.ticks = heads.map((row) => row.getUint32(0, true));
    this.isCommand = packed.kind === "command";
    this.hasText = packed.type.fields?.some((field) => mayBeText(field.type));
    this.issuers = this.isCommand ? heads.map((row) => row.getUint8(4)) : [];
  }

  entry(at) {
    const row = this.planes.row(at);
    const [tick, holder, detail] = [0, 4, 8].map((offset) => row.getUint32(offset, true));
    const entry = {
      feed: this,
      tick,
      rows: [...rowsOf(this.type, row, FEED_HEAD_BYTES, "", true)],
    };
    if (holder >= FIRST_ENTITY) entry.entity = { index: holder - FIRST_ENTITY, generation: detail };
    else entry.player = holder;
    if (this.isCommand) entry.actors = detail;
    return entry;
  }

  /** At most `limit` entries, ending with the last at or before `tick`, and `ahead` more. */
  entriesUpTo(tick, limit, ahead = 0) {
    const end = lastAtMost(this.ticks, tick) + 1;
    const start = Math.max(end - limit, 0);
    const length = Math.min(end + ahead, this.ticks.length) - start;
    return Array.from({ length }, (_, at) => this.entry(start + at));
  }

  /** The last few entries of the `ticks` that end at `time`. */
  recent(time, ticks, limit) {
    const count = lastAtMost(this.ticks, time) - lastAtMost(this.ticks, time - ticks);
    return this.entriesUpTo(time, Math.min(count, limit));
  }
}

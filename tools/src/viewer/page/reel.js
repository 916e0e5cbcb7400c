// Some ticks of one world, as reel.rs packs them. Blocks are unpacked when they are needed.

const SCENE_COLUMNS = ["generation", "look", "x", "y", "heading", "health", "hiddenFrom"];
const SHOT_COLUMNS = ["tick", "x", "y", "dx", "dy", "isBlast", "owner", "seenBy"];
const FEED_HEAD_BYTES = 14;

class Reel {
  static async open(packed) {
    const reel = new Reel(packed);
    const [sceneBlocks, shots, lives, routes, feeds] = await Promise.all([
      Promise.all(packed.scenes.blocks.map(inflate)),
      readColumns(packed.shots, SHOT_COLUMNS),
      Lives.open(packed.lives),
      Routes.open(packed.routes),
      Promise.all(packed.feeds.map(async (feed) => new Feed(feed, await inflate(feed.block)))),
    ]);
    Object.assign(reel.shots, shots);
    const decode = async (change) => (change.picture = await createImageBitmap(stored(change.png)));
    await Promise.all(reel.terrain.map(decode));
    return Object.assign(reel, { sceneBlocks, lives, routes, feeds });
  }

  constructor(packed) {
    Object.assign(this, packed);
    this.looks = packed.scenes.looks;
    this.terrainTicks = packed.terrain.map(({ tick }) => tick);
    this.block = keepingLast(4, (number) => readScenes(this.sceneBlocks[number]));
    this.survivors = keepingLast(2, (tick) => this.withoutTheDead(tick));
    this.state = keepingLast(4, async (sample) => {
      return new State(await inflate(this.states.blocks[sample]), this.sections);
    });
    this.fog = keepingLast(4, async (sample) => readFogs(await inflate(this.fogs.blocks[sample])));
  }

  scene(sample) {
    const { scenesABlock } = this.scenes;
    return this.block(Math.floor(sample / scenesABlock))[sample % scenesABlock];
  }

  /** The latest scene at `tick`, less the entities that have ended since it was sampled. */
  withoutTheDead(tick) {
    const sample = Math.max(lastAtMost(this.scenes.ticks, tick), 0);
    const scene = this.scene(sample);
    const ends = [...this.lives.ends(this.scenes.ticks[sample], tick)];
    if (!ends.length) return scene;
    const generation = scene.generation.slice();
    for (const end of ends) if (generation[end.index] === end.generation) generation[end.index] = 0;
    return { ...scene, generation };
  }

  /** The scenes on either side of `time`, and how far it is from the one to the other. */
  around(time) {
    const { ticks } = this.scenes;
    const sample = Math.max(lastAtMost(ticks, time), 0);
    const next = Math.min(sample + 1, ticks.length - 1);
    const part = next === sample ? 0 : (time - ticks[sample]) / (ticks[next] - ticks[sample]);
    return { sample, before: this.survivors(Math.floor(time)), after: this.scene(next), part };
  }

  /** Where an entity is at `time`, in metres, and its look; null if it has no place. */
  locate({ index, generation }, time) {
    const { before, after, part } = this.around(time);
    const found = before.generation[index] >>> 0;
    if (!found || (generation && generation !== found)) return null;
    const share = after.generation[index] === before.generation[index] ? part : 0;
    const along = (from, to) => (from + (share && (to - from) * share)) * this.scenes.quantum;
    const [x, y] = [along(before.x[index], after.x[index]), along(before.y[index], after.y[index])];
    const [look, hiddenFrom] = [this.looks[before.look[index]], before.hiddenFrom[index]];
    return { x, y, generation: found, look, hiddenFrom };
  }

  locateSeen(entity, time, sight) {
    const place = this.locate(entity, time);
    return place && sight.sees(place.look.owner, place) ? place : null;
  }

  /** Where an entity that ended on `tick` was last sampled, if `sight` saw it there. */
  lastPlace({ index, generation }, tick, sight) {
    const sample = lastAtMost(this.scenes.ticks, tick - 1);
    const scene = sample >= 0 ? this.scene(sample) : null;
    if (scene?.generation[index] !== (generation | 0)) return null;
    const [x, y] = [scene.x[index], scene.y[index]].map((steps) => steps * this.scenes.quantum);
    return scene.hiddenFrom[index] & sight.bit
      ? null
      : { x, y, look: this.looks[scene.look[index]] };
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

/** Each player's grid of cells, with the tiles that they have explored beyond it. */
function readFogs(bytes) {
  const [reader, fogs] = [new Reader(bytes), []];
  while (reader.at < bytes.length) {
    const [width, height] = [reader.number(), reader.number()];
    const [levels, count, side] = [reader.take(width * height), reader.number(), reader.number()];
    const tile = () => {
      const corner = [reader.change() * side, reader.change() * side];
      return { corner, width: side, height: side, levels: reader.take(side * side) };
    };
    fogs.push({ corner: [0, 0], width, height, levels, tiles: Array.from({ length: count }, tile) });
  }
  return fogs;
}

/** The commands or events of one type. */
class Feed {
  constructor(packed, bytes) {
    Object.assign(this, packed);
    this.planes = new Planes(bytes, FEED_HEAD_BYTES + packed.type.size);
    this.isCommand = packed.kind === "command";
    this.hasText = packed.type.fields?.some((field) => mayBeText(field.type));
    this.issuers = this.isCommand ? this.planes.column(4, 1) : [];
    this.ticks = this.planes.column(0, 4);
    this.rows = [...this.ticks.keys()];
    const witnesses = this.planes.column(12, 2);
    /** The same feed, with only the rows that a player knows of. */
    this.seenBy = keepingLast(2, (player) => {
      if (!player) return this;
      const rows = this.rows.filter((row) => witnesses[row] & playerBit(player));
      return Object.assign(Object.create(this), {
        rows,
        ticks: rows.map((row) => this.ticks[row]),
      });
    });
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

  countUpTo(time) {
    return lastAtMost(this.ticks, time) + 1;
  }

  /** The row and tick of each entry from position `start` to before `end`. */
  places(start, end) {
    const first = Math.max(start, 0);
    const place = (row, at) => ({ feed: this, row, tick: this.ticks[first + at] });
    return this.rows.slice(first, end).map(place);
  }

  /** The last few entries of the `ticks` that end at `time`. */
  recent(time, ticks, limit) {
    const end = this.countUpTo(time);
    const start = Math.max(this.countUpTo(time - ticks), end - limit);
    return this.places(start, end).map(({ row }) => this.entry(row));
  }
}

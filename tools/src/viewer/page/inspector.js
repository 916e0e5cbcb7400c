// The fields of the chosen entity, or else of the world and the players; on a bad tick, of each side.

class Inspector {
  /** The latest samples to be unpacked. */
  samples = null;

  constructor(viewer) {
    this.viewer = viewer;
    this.folders = new Folders(viewer);
    this.refreshIfChanged = onChange(() => this.refresh());
  }

  draw() {
    const { reel, time, chosen, follows, fogPlayer, isPlaying } = this.viewer;
    const [{ samples }, sample] = [this, lastAtMost(reel.states.ticks, time)];
    if (samples?.reel !== reel || samples.sample !== sample) {
      this.unpacking ??= this.unpack(reel, sample);
      // Fast play can outrun the unpacking, and then an earlier sample is better than a still panel.
      if (!isPlaying || samples?.reel !== reel || samples.sample > sample) return;
    }
    const [tick, { revision }] = [Math.floor(time), this.folders];
    this.refreshIfChanged(samples, tick, chosen, follows, fogPlayer, isPlaying, revision);
  }

  /** Each side's state at one sample, and the state at the next. */
  async unpack(reel, sample) {
    const { sides, isAtBadTick } = this.viewer;
    const [tick, nextTick] = reel.states.ticks.slice(sample, sample + 2);
    const [next, ...states] = await Promise.all([
      nextTick && reel.state(sample + 1),
      ...(isAtBadTick ? sides : [reel]).map((it) => it.state(sample)),
    ]);
    this.samples = { reel, sample, tick, states, nextTick, next };
    this.unpacking = null;
    this.viewer.redraw();
  }

  refresh() {
    patch(byId("values"), ...(this.viewer.chosen ? this.entity() : this.world()));
  }

  tickLink(tick) {
    return link(`tick ${tick}`, () => this.viewer.pauseAt(tick));
  }

  whenNote(tick) {
    const age = Math.floor(this.viewer.time) - tick;
    const gap = `, ${counted(Math.abs(age), "tick")} ${age > 0 ? "earlier" : "later"}.`;
    // While it plays the link must not jump about, so the words before it stay the same.
    const isExact = !age && !this.viewer.isPlaying;
    const lead = quiet(isExact ? "Exact values after " : "Sampled after ");
    const parts = [lead, this.tickLink(tick), quiet(age ? gap : ".")];
    return keyed("when", paragraph(...parts));
  }

  /** An index alone means the entity that has it now, or else the last or the next to have it. */
  identify({ index }) {
    const [{ history, time }, { states, next }] = [this.viewer, this.samples];
    const lives = history.lives.at(index);
    const held = [...states, next].map((state) => state?.find({ index }));
    const spawned = this.viewer.isAtBadTick ? null : lives.findLast((it) => it.spawn <= time);
    const latest = lives.findLast((life) => life.end <= time);
    const sampled = held.slice(0, -1).find(Boolean);
    return (spawned ?? sampled ?? latest ?? held.at(-1) ?? lives[0])?.generation;
  }

  entity() {
    const { viewer } = this;
    const entity = viewer.chosen;
    entity.generation ||= this.identify(entity);
    const follow = element("button", { onclick: () => viewer.toggleFollowing() }, "Follow");
    follow.ariaPressed = viewer.follows;
    const heading = element("h2", {}, follow, `Entity ${entityText(entity)}`);
    const lack = `This page lacks some routes. For this one's, give --route ${entity.index}.`;
    const notes = viewer.reel.routes.isPartial ? [keyed("routes", paragraph(quiet(lack)))] : [];
    return [heading, ...this.standing(entity), ...notes];
  }

  /** Its fields if it is alive at this very tick, and otherwise why not. */
  standing(entity) {
    const [{ viewer }, { states, tick, next, nextTick }] = [this, this.samples];
    const { history, time, sight, isAtBadTick } = viewer;
    const life = history.lives.of(entity);
    const [sampled, later] = [
      states.map((it) => it.find(entity)).find(Boolean),
      next?.find(entity),
    ];
    const isAlive = (isAtBadTick && sampled) || !(life.end <= time || life.spawn > time);
    const known = isAlive && (sampled ?? (later && life.spawn <= time ? later : null));
    const owner = (sampled ?? later)?.owner;
    const place = viewer.locate(entity, new Sight(0, history, time));
    const isSeen = isAlive
      ? (place || known) && sight.sees(owner, place)
      : viewer.locateEnd(entity);
    if (sight.player && !isSeen) return [sightNote(viewer, "does not see it.")];
    if (!known) return this.absence(life, later);
    const isUncertain = sampled && next && !later && time >= tick + 1 && !life.end;
    const doubt = `It is gone by tick ${nextTick}, and the page has no room to say when it went.`;
    return [
      ...(isUncertain ? [fateNote(doubt)] : []),
      ...this.fields(entity, sampled ? states : [next], sampled ? tick : nextTick),
    ];
  }

  absence({ spawn, end, killer }, later) {
    const [{ history, time, isAtBadTick }, { tick, nextTick }] = [this.viewer, this.samples];
    if (end <= time) {
      const last = history.states.ticks[lastAtMost(history.states.ticks, end - 1)];
      const wasSampled = last >= (spawn ?? history.firstTick);
      const lastFields = paragraph(
        quiet("Its fields were last sampled after "),
        this.tickLink(last),
        quiet("."),
      );
      const look = this.viewer.locateEnd(this.viewer.chosen)?.look;
      return [
        ...(look ? [paragraph(dot(look.owner), playerName(look.owner), unitTypeNote(look))] : []),
        fateNote(
          killer ? "Killed on " : "Destroyed on ",
          this.tickLink(end),
          ...this.blame(killer),
        ),
        ...(wasSampled ? [lastFields] : []),
      ];
    }
    if (spawn > time) return [fateNote("It is not spawned until ", this.tickLink(spawn), ".")];
    if (time >= nextTick) return [fateNote("Unpacking…")];
    if (isAtBadTick) return [fateNote(`No side has it after tick ${tick}.`)];
    if (spawn && end) {
      const span = [this.tickLink(spawn), " until ", this.tickLink(end)];
      return [fateNote("It is alive from ", ...span, ", between two samples of fields.")];
    }
    if (history.lives.areComplete) return [fateNote("There is no such entity in this page.")];
    const sequel = later ? [", but is after ", this.tickLink(nextTick)] : [];
    return [fateNote("It is not alive after ", this.tickLink(tick), ...sequel, ".")];
  }

  blame(killer) {
    const owner = killer?.owner ? [dot(killer.owner), playerName(killer.owner)] : [];
    if (!killer?.generation) return [...(owner.length ? [" by ", ...owner] : []), "."];
    const name = entityLink(killer, this.viewer);
    return [" by ", name, ...(owner.length ? [" of ", ...owner] : []), "."];
  }

  fields(entity, states, tick) {
    const { sight } = this.viewer;
    const found = states.map((state) => state.find(entity));
    const holdings = states.map((state, side) => {
      const all = found[side] ? [...state.holdings(FIRST_ENTITY + entity.index)] : [];
      return all.filter((held) => sight.reads(held, found[side].owner, true));
    });
    const { owner } = found.find(Boolean);
    const whose = (it) => (it ? [dot(it.owner), playerName(it.owner)] : [quiet("not alive")]);
    const owners = found.every((it) => it?.owner === owner)
      ? [paragraph(...whose(found[0]))]
      : found.map((it, side) => fateNote(element("b", {}, `${sideName(side)} `), ...whose(it)));
    return [
      ...owners.map((note, side) => keyed(`owner ${side}`, note)),
      this.whenNote(tick),
      ...this.limitNote(owner),
      ...this.folders.types(holdings, "entity"),
    ];
  }

  limitNote(owner) {
    const { fogPlayer } = this.viewer;
    return fogPlayer && fogPlayer !== owner ? [sightNote(this.viewer, "is shown only this.")] : [];
  }

  world() {
    const [{ sight }, { states, tick }] = [this.viewer, this.samples];
    const parts = Array.from({ length: match.players + 1 }, (_, holder) => {
      const heading = element(
        "h2",
        {},
        ...(holder ? [dot(holder), playerName(holder)] : ["World"]),
      );
      // Nobody's view has the timers or the random numbers.
      const isShown = (held) =>
        sight.reads(held, holder, false) && !(sight.player && /message|stream/.test(held.kind));
      const sides = states.map((state) => [...state.holdings(holder)].filter(isShown));
      return sides.flat().length
        ? [keyed(holder, heading), ...this.folders.types(sides, holder)]
        : [];
    });
    const triggers = Object.entries(sight.player ? {} : states[0].triggers)
      .filter(([, rows]) => rows.length)
      .map(([title]) => {
        const column = (state) =>
          new Map(state.triggers[title]?.map(([name, text]) => [name, { text }]));
        return this.folders.folder({ key: title, title, isOpen: true }, states.map(column));
      });
    const hint = paragraph("Click an entity for its fields.");
    return [hint, this.whenNote(tick), ...this.limitNote(), ...triggers, ...parts.flat()];
  }
}

function unitTypeNote({ unitType }) {
  const name = contentRow("units", unitType)?.name;
  return name ? quiet(` ${name}`) : "";
}

const fateNote = (...children) => keyed("fate", element("p", { className: "fate" }, ...children));

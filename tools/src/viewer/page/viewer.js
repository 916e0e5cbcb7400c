// What is being shown, and the loop that draws it.

const MESSAGE_TICKS = 5 * TICK_RATE;
const MESSAGES_A_TYPE = 3;

class Viewer {
  /** In ticks, with a fraction while it plays. */
  time = 0;
  isPlaying = false;
  /** Whose sight is shown; 0 for everything. */
  fogPlayer = 0;
  /** Which side of a desync is drawn on the bad tick. */
  side = 0;
  chosen = null;
  follows = false;
  isPanelPressed = false;
  /** The pixel of the stage that the pointer is over. */
  pointer = null;

  constructor(history, sides, map, differences) {
    Object.assign(this, {
      history,
      sides,
      time: match.desync?.tick ?? match.desync?.divergedAt ?? history.firstTick,
    });
    const census = [history, ...sides].flatMap((reel) => reel.scenes.census);
    this.owners = [...match.colours.keys()].filter((owner) =>
      census.some((counts) => counts[owner]),
    );
    const drawn = [history, ...sides].filter((reel) => reel.scenes.ticks.length);
    const corner = (name, furthest) =>
      [0, 1].map((axis) => furthest(...drawn.map((reel) => reel.scenes.bounds[name][axis])));
    const action = { low: corner("low", Math.min), high: corner("high", Math.max) };
    this.camera = new Camera(map ? { low: [0, 0], high: match.map.size } : action);
    this.ground = new Ground(this, map);
    this.layers = openLayers(this);
    this.stage = new Stage(this);
    this.timeline = new Timeline(this);
    this.panels = { fields: new Inspector(this), log: new Log(this) };
    if (match.desync) this.panels.desync = new DesyncPanel(this, differences);
    this.showCensus = onChange((scene) => this.fillLegend(scene));
    this.showBanners = onChange((banners) => {
      const shown = JSON.parse(banners).map(([className, text]) =>
        element("p", { className }, text),
      );
      byId("banners").replaceChildren(...shown);
    });
    this.fillPage();
    this.measure();
    this.camera.fit(this.camera.world);
    if (this.owners.length && this.camera.scaleFor(action) > 1.3 * this.camera.scale)
      this.camera.fit(action);
    new ResizeObserver(() => (this.measure(), this.draw())).observe(byId("stage"));
  }

  fillPage() {
    document.title = `${match.title} · Samestep`;
    byId("title").textContent = match.title;
    byId("sampling").textContent = samplingSummary(this.history);
    fillAboutPanel(this);
    if (match.desync) {
      byId("tabs").firstElementChild.hidden = false;
      document.body.classList.add("compares");
    }
    this.openPanel(match.desync ? "desync" : "fields");
    [wireButtons, wireFind, wirePanel, wirePointer, wireKeys].forEach((wire) => wire(this));
  }

  measure() {
    this.camera.width = Math.max(byId("stage").clientWidth, 1);
    this.camera.height = Math.max(byId("stage").clientHeight, 1);
  }

  get isAtBadTick() {
    return this.sides.length > 0 && this.time === match.desync.tick;
  }

  get reel() {
    return this.isAtBadTick ? this.sides[this.side] : this.history;
  }

  get sight() {
    return new Sight(this.fogPlayer, this.reel, this.time);
  }

  /** Where an entity is, on the side that is drawn or else on another; null if it is hidden. */
  locate(entity, sight = this.sight) {
    const reels = this.isAtBadTick ? [this.reel, ...this.sides] : [this.reel];
    return reels.map((reel) => reel.locateSeen(entity, this.time, sight)).find(Boolean) ?? null;
  }

  /** Where an entity that has ended by now was last seen, or null. */
  locateEnd(entity) {
    const { end } = this.history.lives.of(entity);
    return end <= this.time ? this.history.lastPlace(entity, end, this.sight) : null;
  }

  seek(time) {
    this.time = clamp(time, this.history.firstTick, this.history.lastTick);
    this.redraw();
  }

  pauseAt(tick = Math.round(this.time)) {
    this.isPlaying = false;
    this.seek(tick);
  }

  togglePlaying() {
    if (this.isPlaying) return this.pauseAt();
    if (this.time === this.history.lastTick) this.time = this.history.firstTick;
    this.isPlaying = this.time < this.history.lastTick;
    this.lastFrame = null;
    this.redraw();
  }

  seeAs(player) {
    if (player <= match.players && !byId("fogs").hidden) this.fogPlayer = player;
    this.redraw();
  }

  showSide(side) {
    if (!this.sides.length) return;
    this.side = side;
    this.pauseAt(match.desync.tick);
  }

  choose(entity) {
    this.chosen = entity;
    this.follows &&= entity !== null;
    if (entity) this.openPanel("fields");
    this.redraw();
  }

  /** Chooses an entity, and brings it to the middle. */
  show(entity) {
    const place = this.locate(entity) ?? this.locateEnd(entity);
    if (place) {
      const isUnit = place.look.shape === "disc" || place.look.shape in match.outlines;
      const scale = Math.max(this.camera.scale, isUnit ? 14 : 0);
      Object.assign(this.camera, { x: place.x, y: place.y, scale });
    }
    this.choose({ index: entity.index, generation: entity.generation || place?.generation });
  }

  toggleFollowing() {
    this.follows = !this.follows && this.chosen !== null;
    this.redraw();
  }

  openPanel(name) {
    this.panel = name;
    for (const tab of byId("tabs").children) {
      tab.ariaPressed = tab.dataset.panel === name;
      byId(tab.dataset.panel).hidden = tab.dataset.panel !== name;
    }
    this.redraw();
  }

  /** Draws on the next frame. A page that is paused does no work. */
  redraw() {
    this.nextFrame ??= requestAnimationFrame((now) => {
      this.nextFrame = null;
      if (this.isPlaying) this.advance(now);
      this.draw();
    });
  }

  /** Play stops at the end, and on the bad tick. */
  advance(now) {
    // A hidden tab gets no frames, and should not leap ahead when it returns.
    const seconds = Math.min((now - (this.lastFrame ?? now)) / 1000, 0.25);
    const stop = match.desync?.tick > this.time ? match.desync.tick : this.history.lastTick;
    this.lastFrame = now;
    this.seek(Math.min(this.time + seconds * TICK_RATE * byId("speed").value, stop));
    this.isPlaying = this.time < stop;
  }

  draw() {
    const { reel, time } = this;
    const followed = this.follows && this.locate(this.chosen);
    if (followed) Object.assign(this.camera, { x: followed.x, y: followed.y });
    this.timeline.draw();
    this.ground.draw();
    this.stage.draw();
    describePointer(this);
    if (!this.isPanelPressed) this.panels[this.panel]?.draw();
    this.showCensus(reel.around(time).before, this.fogPlayer);
    this.showBanners(JSON.stringify(this.banners()));
    byId("time").textContent = clockText(time);
    byId("tick").textContent = `tick ${Math.floor(time)}`;
    byId("play").ariaPressed = this.isPlaying;
    press(byId("fogs"), this.fogPlayer);
    press(byId("sides"), this.isAtBadTick ? this.side : -1);
  }

  /** Counts what is drawn, besides projectiles. */
  fillLegend({ generation, look, hiddenFrom }) {
    const [{ looks }, { bit, teams }] = [this.reel, this.sight];
    const counts = match.colours.map(() => 0);
    for (let index = 0; index < generation.length; index++) {
      if (!generation[index] || hiddenFrom[index] & bit) continue;
      const { owner, shape } = looks[look[index]];
      if (shape !== "projectile") counts[owner]++;
    }
    const rows = this.owners.map((owner) => {
      const team = teams[owner - 1] ? quiet(`\u00a0team ${teams[owner - 1]}`) : "";
      const count = element("b", {}, counts[owner].toLocaleString("en"));
      return element("div", {}, dot(owner), playerName(owner), team, count);
    });
    const heading = this.fogPlayer ? quiet(`In sight of player ${this.fogPlayer}`) : "";
    byId("legend").replaceChildren(...(rows.length ? [heading, ...rows] : []));
  }

  /** Warnings, the outcome, and the text of recent events; each with its class. */
  banners() {
    const alarms = [...match.warnings, ...(this.isAtBadTick ? [desyncHeadline()] : [])];
    if (this.fogPlayer && this.reel.isForeign) alarms.push(FOREIGN_NOTE);
    const texts = this.history.feeds
      .filter((feed) => feed.hasText && !feed.isCommand && feed.id !== "sim.scripts.log")
      .flatMap((feed) => this.messages(feed.seenBy(this.fogPlayer)));
    const { victory } = this.reel;
    return [
      ...alarms.map((text) => ["alarm", text]),
      ...(victory?.tick <= this.time ? [["victory", victoryText(victory)]] : []),
      ...texts.map((text) => ["message", text]),
    ];
  }

  messages(feed) {
    const texts = feed.recent(this.time, MESSAGE_TICKS, MESSAGES_A_TYPE).flatMap((entry) => {
      const prefix = entry.player ? `${playerName(entry.player)}: ` : "";
      return entry.rows.flatMap(({ words }) => (words ? prefix + words : []));
    });
    const more =
      feed.countUpTo(this.time) - feed.countUpTo(this.time - MESSAGE_TICKS) - MESSAGES_A_TYPE;
    return texts.length && more > 0 ? [...texts, `and ${more} more in the log`] : texts;
  }
}

try {
  const [history, sides, map, differences] = await Promise.all([
    Reel.open(match.reel),
    Promise.all((match.desync?.sides ?? []).map((side) => Reel.open(side.reel))),
    match.map && createImageBitmap(stored(match.map.png)),
    match.desync && inflate(match.desync.differences).then(parseJson),
  ]);
  // For the browser's console.
  window.viewer = new Viewer(history, sides, map, differences);
  byId("status").replaceChildren();
} catch (error) {
  byId("status").textContent = `This page cannot be shown, and may need a newer browser: ${error}`;
  throw error;
}

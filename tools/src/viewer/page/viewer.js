// What is being shown, and the loop that draws it.

const MESSAGE_TICKS = 5 * TICK_RATE;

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

  constructor(history, sides, map) {
    Object.assign(this, {
      history,
      sides,
      time: match.desync?.tick ?? match.desync?.divergedAt ?? history.firstTick,
    });
    const census = [history, ...sides].flatMap((reel) => reel.scenes.census);
    this.owners = [...match.colours.keys()].filter((owner) =>
      census.some((counts) => counts[owner]),
    );
    const action = (history.scenes.ticks.length ? history : sides[0]).scenes.bounds;
    this.camera = new Camera(map ? { low: [0, 0], high: match.map.size } : action);
    this.ground = new Ground(this, map);
    this.stage = new Stage(this);
    this.timeline = new Timeline(this);
    this.panels = { fields: new Inspector(this), log: new Log(this) };
    this.showCensus = onChange((counts) => this.fillLegend(counts));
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
      fillDesyncPanel(this);
      byId("tabs").firstElementChild.hidden = false;
      document.body.classList.add("compares");
    }
    this.openPanel(match.desync ? "desync" : "fields");
    [wireButtons, wirePointer, wireKeys].forEach((wire) => wire(this));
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
    if (player <= match.teams.length && !byId("fogs").hidden) this.fogPlayer = player;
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
    const reels = this.isAtBadTick ? [this.reel, ...this.sides] : [this.reel];
    const place = reels.map((reel) => reel.locate(entity, this.time)).find(Boolean);
    if (place) {
      const scale = Math.max(this.camera.scale, place.look.shape === "disc" ? 14 : 0);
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
    const followed = this.follows && reel.locate(this.chosen, time);
    if (followed) Object.assign(this.camera, { x: followed.x, y: followed.y });
    this.timeline.draw();
    this.ground.draw();
    this.stage.draw();
    this.panels[this.panel]?.draw();
    this.showCensus(reel.scenes.census[reel.around(time).sample]);
    this.showBanners(JSON.stringify(this.banners()));
    byId("time").textContent = clockText(time);
    byId("tick").textContent = `tick ${Math.floor(time)}`;
    byId("play").ariaPressed = this.isPlaying;
    press(byId("fogs"), this.fogPlayer);
    press(byId("sides"), this.isAtBadTick ? this.side : -1);
  }

  fillLegend(counts) {
    const rows = this.owners.map((owner) => {
      const team = match.teams[owner - 1] ? quiet(`\u00a0team ${match.teams[owner - 1]}`) : "";
      const count = element("b", {}, (counts[owner] ?? 0).toLocaleString("en"));
      return element("div", {}, dot(owner), playerName(owner), team, count);
    });
    byId("legend").replaceChildren(...rows);
  }

  /** Warnings, the outcome, and the text of recent events; each with its class. */
  banners() {
    const alarms = [...match.warnings, ...(this.isAtBadTick ? [desyncHeadline()] : [])];
    const texts = this.history.feeds
      .filter((feed) => feed.hasText && !feed.isCommand)
      .flatMap((feed) => feed.recent(this.time, MESSAGE_TICKS, 3))
      .filter(({ player }) => !player || !this.fogPlayer || player === this.fogPlayer)
      .flatMap(({ player, rows }) => {
        const prefix = player ? `${playerName(player)}: ` : "";
        return rows.flatMap(({ words }) => (words ? prefix + words : []));
      });
    const { victory } = this.reel;
    return [
      ...alarms.map((text) => ["alarm", text]),
      ...(victory?.tick <= this.time ? [["victory", victoryText(victory)]] : []),
      ...texts.map((text) => ["message", text]),
    ];
  }
}

try {
  const [history, sides, map] = await Promise.all([
    Reel.open(match.reel),
    Promise.all((match.desync?.sides ?? []).map((side) => Reel.open(side.reel))),
    match.map && createImageBitmap(stored(match.map.png)),
  ]);
  // For the browser's console.
  window.viewer = new Viewer(history, sides, map);
  byId("status").replaceChildren();
} catch (error) {
  byId("status").textContent = `This page cannot be shown, and may need a newer browser: ${error}`;
  throw error;
}

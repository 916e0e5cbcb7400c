// Figures, shots and marks at one moment.

const TAU = 2 * Math.PI;
const MARKER_PIXELS = 4;
/** With more entities than this, markers shrink as the view widens. */
const MANY_MARKERS = 2000;
const MIN_RADIUS_PIXELS = 1;
/** From this radius on, a figure shows its heading and health. */
const DETAIL_PIXELS = 4.5;
/** Outlines and thick lines are slow, so they wait until few figures fit the stage. */
const OUTLINE_PIXELS = 10;
const FADE_TICKS = 1.5 * TICK_RATE;
const MAX_TRACERS = 1500;
const MAX_MARKS = 1500;
const PLACE_FIELD = /^(at|to|point|position|site|target)$/;

const colourOf = (look) => (look.shape === "projectile" ? "#fff3cf" : match.colours[look.owner]);

/** Which way the figure at `index` faces, turning the short way between two scenes. */
function angleOf(index, { before, after, part }) {
  const { headings } = match;
  const lives = after.generation[index] === before.generation[index];
  const turn = lives ? after.heading[index] - before.heading[index] : 0;
  const shortest = turn - Math.round(turn / headings) * headings;
  return ((before.heading[index] + shortest * part) / headings) * TAU;
}

class Stage {
  /** For each look, its figures that are on the stage: index, x, y, index, x, y and so on. */
  placed = [];
  dots = new Dots();

  constructor(viewer) {
    this.viewer = viewer;
  }

  draw() {
    const { camera, reel, time } = this.viewer;
    this.context = clearedContext(byId("figures"), camera.width, camera.height);
    const moment = reel.around(time);
    this.place(moment);
    const eachLook = (draw) =>
      this.placed.forEach((list, at) => draw.call(this, reel.looks[at], list, moment));
    this.dots.clear(this.context.canvas);
    eachLook(this.drawDots);
    this.dots.copyTo(this.context);
    this.context.globalCompositeOperation = "destination-over";
    eachLook(this.drawLargeDiscs);
    eachLook(this.drawBlocks);
    this.drawLosses(moment.sample);
    this.context.globalCompositeOperation = "source-over";
    this.drawShots();
    eachLook(this.drawHealth);
    this.drawOrders();
    if (this.viewer.isAtBadTick) this.drawDifferences();
    const chosen = this.viewer.chosen && reel.locate(this.viewer.chosen, time);
    if (chosen) this.ring(chosen, 6, "#fff", 2);
  }

  radius({ shape, halfSize }) {
    const pixels = Math.max(...halfSize) * this.viewer.camera.scale;
    return shape === "marker" ? this.markerRadius : Math.max(pixels, MIN_RADIUS_PIXELS);
  }

  showsDetail(look) {
    return this.radius(look) >= (look.shape === "marker" ? MARKER_PIXELS : DETAIL_PIXELS);
  }

  get hiddenBit() {
    return (1 << this.viewer.fogPlayer) >> 1;
  }

  place({ before, after, part }) {
    const { camera, reel } = this.viewer;
    const [[left, top], scale] = [camera.toScreen(0, 0), camera.scale * reel.scenes.quantum];
    const isCrowded = before.generation.length > MANY_MARKERS;
    this.markerRadius = isCrowded ? clamp(camera.scale / 4, 1.5, MARKER_PIXELS) : MARKER_PIXELS;
    const margins = reel.looks.map((look) => this.radius(look) + 8);
    const { hiddenBit } = this;
    this.placed = [];
    for (let index = 0; index < before.generation.length; index++) {
      if (!before.generation[index] || before.hiddenFrom[index] & hiddenBit) continue;
      let x = before.x[index];
      let y = before.y[index];
      if (after.generation[index] === before.generation[index]) {
        x += (after.x[index] - x) * part;
        y += (after.y[index] - y) * part;
      }
      x = left + x * scale;
      y = top + y * scale;
      const margin = margins[before.look[index]];
      if (x > -margin && y > -margin && x < camera.width + margin && y < camera.height + margin) {
        (this.placed[before.look[index]] ??= []).push(index, x, y);
      }
    }
  }

  /** The entity drawn nearest to a pixel, if one is within reach. */
  pick(x, y) {
    const { reel, time } = this.viewer;
    let [best, reach] = [null, 8];
    this.placed.forEach((list, at) => {
      const [look, radius] = [reel.looks[at], this.radius(reel.looks[at])];
      const [across, down] = look.halfSize.map((metres) => metres * this.viewer.camera.scale);
      for (let next = 0; next < list.length; next += 3) {
        const [dx, dy] = [Math.abs(list[next + 1] - x), Math.abs(list[next + 2] - y)];
        const outside =
          look.shape === "block"
            ? Math.max(dx - across, dy - down, 0)
            : Math.hypot(dx, dy) - radius;
        if (outside < reach) [best, reach] = [list[next], outside];
      }
    });
    if (best === null) return null;
    return { index: best, generation: reel.around(time).before.generation[best] >>> 0 };
  }

  isDot(look) {
    return look.shape !== "block" && this.radius(look) < OUTLINE_PIXELS;
  }

  showsHeading(look) {
    return this.showsDetail(look) && ["marker", "disc"].includes(look.shape);
  }

  drawDots(look, list, moment) {
    if (!this.isDot(look)) return;
    const [{ dots }, radius, ink] = [this, this.radius(look), inkOf(colourOf(look))];
    const showsHeading = this.showsHeading(look);
    for (let at = 0; at < list.length; at += 3) {
      dots.disc(list[at + 1], list[at + 2], radius, ink);
      if (showsHeading) dots.heading(list[at + 1], list[at + 2], radius, angleOf(list[at], moment));
    }
  }

  /** Each part goes under what is there, so the topmost comes first. */
  drawLargeDiscs(look, list, moment) {
    if (look.shape === "block" || this.isDot(look)) return;
    const [{ context }, radius] = [this, this.radius(look)];
    Object.assign(context, { fillStyle: colourOf(look), strokeStyle: `${BACKDROP}c0` });
    for (let at = 0; at < list.length; at += 3) {
      const [angle, x, y] = [angleOf(list[at], moment), list[at + 1], list[at + 2]];
      if (this.showsHeading(look)) {
        context.lineWidth = radius / 4;
        this.line(x, y, x + Math.cos(angle) * radius, y + Math.sin(angle) * radius);
      }
      context.lineWidth = 1;
      context.beginPath();
      context.arc(x, y, radius, 0, TAU);
      context.stroke();
      context.fill();
    }
  }

  drawBlocks(look, list) {
    if (look.shape !== "block") return;
    const context = Object.assign(this.context, { fillStyle: colourOf(look), globalAlpha: 0.65 });
    const [across, down] = look.halfSize.map((metres) => metres * this.viewer.camera.scale);
    for (let at = 0; at < list.length; at += 3) {
      context.fillRect(list[at + 1] - across, list[at + 2] - down, 2 * across, 2 * down);
    }
    context.globalAlpha = 1;
  }

  drawHealth(look, list, { before }) {
    const [{ context }, radius] = [this, this.radius(look)];
    if (!this.showsDetail(look)) return;
    for (let at = 0; at < list.length; at += 3) {
      const left = before.health[list[at]] / match.fullHealth;
      if (left === 0 || left === 1) continue;
      const [x, y] = [list[at + 1] - radius, list[at + 2] - radius - 4];
      context.fillStyle = BACKDROP;
      context.fillRect(x - 0.5, y - 0.5, 2 * radius + 1, 3);
      context.fillStyle = left > 0.6 ? "#7dff8a" : left > 0.3 ? "#ffd54d" : "#ff5050";
      context.fillRect(x, y, 2 * radius * left, 2);
    }
  }

  /** A fading cross where each entity was last seen. */
  drawLosses(latest) {
    const [{ context }, { camera, reel, time }] = [this, this.viewer];
    const { ticks, quantum, scenesABlock } = reel.scenes;
    const oldest = Math.max(latest - 2 * scenesABlock, 0);
    for (let sample = latest; sample > oldest && time - ticks[sample] < FADE_TICKS; sample--) {
      const scene = reel.scene(sample - 1);
      context.globalAlpha = 0.7 * (1 - (time - ticks[sample]) / FADE_TICKS);
      for (const index of reel.losses(sample).slice(0, MAX_MARKS)) {
        const look = reel.looks[scene.look[index]];
        if (look.shape === "projectile" || scene.hiddenFrom[index] & this.hiddenBit) continue;
        const [x, y] = camera.toScreen(scene.x[index] * quantum, scene.y[index] * quantum);
        const arm = this.radius(look) * 0.7;
        context.strokeStyle = match.colours[look.owner];
        context.lineWidth = Math.max(arm / 3, 1);
        this.line(x - arm, y - arm, x + arm, y + arm);
        this.line(x - arm, y + arm, x + arm, y - arm);
      }
    }
    context.globalAlpha = 1;
  }

  drawShots() {
    const [{ context }, { camera, reel, time, ground }] = [this, this.viewer];
    const { tick, x, y, dx, dy, isBlast, owner, quantum, afterglowTicks } = reel.shots;
    const last = lastAtMost(tick, time);
    const first = Math.max(lastAtMost(tick, time - afterglowTicks) + 1, last - MAX_TRACERS);
    context.lineWidth = 1;
    for (let at = first; at <= last; at++) {
      const start = [x[at] * quantum, y[at] * quantum];
      if (!ground.isInSight(...start)) continue;
      const [left, top] = camera.toScreen(...start);
      const [across, down] = [dx[at], dy[at]].map((steps) => steps * quantum * camera.scale);
      const age = (time - tick[at]) / afterglowTicks;
      context.globalAlpha = (1 - age) * 0.8;
      if (isBlast[at]) {
        context.fillStyle = "#ffe2a0";
        context.beginPath();
        context.arc(left, top, Math.max(across, 1.5) * (0.7 + 0.3 * age), 0, TAU);
        context.fill();
      } else {
        context.strokeStyle = match.tracerColours[owner[at]];
        this.line(left + across * age, top + down * age, left + across, top + down);
      }
    }
    context.globalAlpha = 1;
  }

  /** A closing ring at the place that each recent command names. */
  drawOrders() {
    const { reel, time, fogPlayer } = this.viewer;
    for (const feed of reel.feeds.filter((feed) => feed.isCommand)) {
      for (const { tick, player, rows } of feed.recent(time, FADE_TICKS, 16)) {
        const point = rows.find(
          (row) => row.point?.some(Boolean) && PLACE_FIELD.test(row.path),
        )?.point;
        if (!point || (fogPlayer && fogPlayer !== player)) continue;
        const left = 1 - (time - tick) / FADE_TICKS;
        this.context.globalAlpha = left;
        this.ring({ x: point[0], y: point[1] }, 4 + 16 * left, match.colours[player], 2);
      }
    }
    this.context.globalAlpha = 1;
  }

  /** Rings each entity that differs, with a dashed ring where another side has it. */
  drawDifferences() {
    const { camera, reel, sides, time } = this.viewer;
    const isOnStage = (place) => {
      const [x, y] = camera.toScreen(place.x, place.y);
      return x > 0 && y > 0 && x < camera.width && y < camera.height;
    };
    for (const index of match.desync.marked) {
      const here = reel.locate({ index }, time);
      if (here && isOnStage(here)) this.ring(here, 3, ALARM, 2);
      for (const there of sides.map((side) => side.locate({ index }, time))) {
        const gap = here && there ? Math.hypot(here.x - there.x, here.y - there.y) : Infinity;
        if (!there || gap * camera.scale < 2 || !isOnStage(there)) continue;
        this.context.setLineDash([3, 3]);
        this.ring(there, 3, ALARM, 1);
        if (here)
          this.line(...camera.toScreen(here.x, here.y), ...camera.toScreen(there.x, there.y));
        this.context.setLineDash([]);
      }
    }
  }

  ring({ x, y, look }, gap, strokeStyle, lineWidth) {
    const context = Object.assign(this.context, { strokeStyle, lineWidth });
    context.beginPath();
    context.arc(...this.viewer.camera.toScreen(x, y), (look ? this.radius(look) : 0) + gap, 0, TAU);
    context.stroke();
  }

  /** A path each: browsers draw lone lines much faster than one path of many. */
  line(fromX, fromY, toX, toY) {
    this.context.beginPath();
    this.context.moveTo(fromX, fromY);
    this.context.lineTo(toX, toY);
    this.context.stroke();
  }
}

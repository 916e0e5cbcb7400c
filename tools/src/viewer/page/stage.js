// Figures and shots at one moment.

const TAU = 2 * Math.PI;
const MARKER_PIXELS = 4;
/** With more entities than this, markers shrink as the view widens. */
const MANY_MARKERS = 2000;
const MIN_RADIUS_PIXELS = 1;
/** From this radius on, a figure shows its heading and health. */
const DETAIL_PIXELS = 4.5;
/** Outlines and thick lines are slow, so they wait until few figures fit the stage. */
const OUTLINE_PIXELS = 10;
/** From this radius on, an aircraft or a ship is more than a dot. */
const CRAFT_PIXELS = 2.5;
const FADE_TICKS = 1.5 * TICK_RATE;
const MAX_TRACERS = 1500;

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
    this.rings = new Rings(viewer);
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
    eachLook(this.drawShips);
    eachLook(this.drawBlocks);
    this.drawLosses(moment.sample);
    this.context.globalCompositeOperation = "source-over";
    eachLook(this.drawAircraft);
    this.drawShots();
    eachLook(this.drawHealth);
    for (const layer of this.viewer.layers) layer.draw(this.context);
    this.rings.draw();
  }

  radius({ shape, halfSize }) {
    const pixels = Math.max(...halfSize) * this.viewer.camera.scale;
    return shape === "marker" ? this.markerRadius : Math.max(pixels, MIN_RADIUS_PIXELS);
  }

  showsDetail(look) {
    return this.radius(look) >= (look.shape === "marker" ? MARKER_PIXELS : DETAIL_PIXELS);
  }

  place({ before, after, part }) {
    const { camera, reel } = this.viewer;
    const [[left, top], scale] = [camera.toScreen(0, 0), camera.scale * reel.scenes.quantum];
    const isCrowded = before.generation.length > MANY_MARKERS;
    this.markerRadius = isCrowded ? clamp(camera.scale / 4, 1.5, MARKER_PIXELS) : MARKER_PIXELS;
    const margins = reel.looks.map((look) => this.radius(look) + 8);
    const hiddenBit = this.viewer.sight.bit;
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
    const { camera, reel, time } = this.viewer;
    const { generation } = reel.around(time).before;
    let [best, reach] = [null, 8];
    const offer = (index, generation, look, atX, atY) => {
      const [dx, dy] = [Math.abs(atX - x), Math.abs(atY - y)];
      const outside =
        look.shape === "block"
          ? Math.max(dx - look.halfSize[0] * camera.scale, dy - look.halfSize[1] * camera.scale, 0)
          : Math.hypot(dx, dy) - this.radius(look);
      if (generation && outside < reach) [best, reach] = [{ index, generation }, outside];
    };
    this.placed.forEach((list, look) => {
      for (let at = 0; at < list.length; at += 3) {
        offer(list[at], generation[list[at]] >>> 0, reel.looks[look], list[at + 1], list[at + 2]);
      }
    });
    for (const { index, generation, place } of this.rings.ghosts) {
      offer(index, generation, place.look, ...camera.toScreen(place.x, place.y));
    }
    return best;
  }

  isDot(look) {
    const least = look.shape in match.outlines ? CRAFT_PIXELS : OUTLINE_PIXELS;
    return look.shape !== "block" && this.radius(look) < least;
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
    if (look.shape === "block" || look.shape in match.outlines || this.isDot(look)) return;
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

  drawShips(look, list, moment) {
    if (look.shape === "ship") this.drawOutlines(look, list, moment, colourOf(look), 0);
  }

  /** Each is over its own shadow. */
  drawAircraft(look, list, moment) {
    if (look.shape !== "aircraft") return;
    this.drawOutlines(look, list, moment, `${BACKDROP}70`, 0.8);
    this.drawOutlines(look, list, moment, colourOf(look), 0);
  }

  /** `shift` is to the right and down, in radii. */
  drawOutlines(look, list, moment, fillStyle, shift) {
    if (this.isDot(look)) return;
    const [context, radius] = [Object.assign(this.context, { fillStyle }), this.radius(look)];
    for (let at = 0; at < list.length; at += 3) {
      const angle = angleOf(list[at], moment);
      const [cosine, sine] = [Math.cos(angle) * radius, Math.sin(angle) * radius];
      const [left, top] = [list[at + 1] + shift * radius, list[at + 2] + shift * radius];
      context.beginPath();
      for (const [x, y] of match.outlines[look.shape]) {
        context.lineTo(left + x * cosine - y * sine, top + x * sine + y * cosine);
      }
      context.fill();
    }
  }

  /** A gate is a frame. */
  drawBlocks(look, list) {
    if (look.shape !== "block") return;
    const [{ context }, ink] = [this, colourOf(look)];
    const fillStyle = ink + (look.isGate ? "40" : "a6");
    Object.assign(context, { fillStyle, strokeStyle: ink, lineWidth: 1.5 });
    const [across, down] = look.halfSize.map((metres) => metres * this.viewer.camera.scale);
    for (let at = 0; at < list.length; at += 3) {
      const box = [list[at + 1] - across, list[at + 2] - down, 2 * across, 2 * down];
      if (look.isGate) context.strokeRect(...box);
      context.fillRect(...box);
    }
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

  /** A fading cross where each entity that has ended was last seen. */
  drawLosses(latest) {
    const [{ context }, { camera, reel, time, sight }] = [this, this.viewer];
    const { ticks, scenesABlock } = reel.scenes;
    // Older scenes would have to be unpacked again.
    const since = Math.max(time - FADE_TICKS, ticks[Math.max(latest - 2 * scenesABlock, 0)]);
    for (const end of reel.lives.ends(since, time)) {
      const place = reel.lastPlace(end, end.tick, sight);
      if (!place || place.look.shape === "projectile") continue;
      const [{ look }, [x, y]] = [place, camera.toScreen(place.x, place.y)];
      const arm = this.radius(look) * 0.7;
      context.globalAlpha = 0.7 * (1 - (time - end.tick) / FADE_TICKS);
      context.strokeStyle = match.colours[look.owner];
      context.lineWidth = Math.max(arm / 3, 1);
      this.line(x - arm, y - arm, x + arm, y + arm);
      this.line(x - arm, y + arm, x + arm, y - arm);
    }
    context.globalAlpha = 1;
  }

  drawShots() {
    const [{ context }, { camera, reel, time, sight }] = [this, this.viewer];
    const { tick, x, y, dx, dy, isBlast, owner, seenBy, quantum, afterglowTicks } = reel.shots;
    const last = lastAtMost(tick, time);
    const first = Math.max(lastAtMost(tick, time - afterglowTicks) + 1, last - MAX_TRACERS);
    context.lineWidth = 1;
    for (let at = first; at <= last; at++) {
      const start = [x[at] * quantum, y[at] * quantum];
      if (!sight.isAmong(seenBy[at])) continue;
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

  /** A path each: browsers draw lone lines much faster than one path of many. */
  line(fromX, fromY, toX, toY) {
    this.context.beginPath();
    this.context.moveTo(fromX, fromY);
    this.context.lineTo(toX, toY);
    this.context.stroke();
  }
}

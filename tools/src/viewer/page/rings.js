// Rings on the stage: round commands' places, entities that differ, and the chosen one,
// which also has its route.

const PLACE_FIELD = /^(at|to|point|position|site|target)$/;
const MAX_ORDER_RINGS = 200;

class Rings {
  /** The entities that only another side has, or has elsewhere; each with its `place` there. */
  ghosts = [];

  constructor(viewer) {
    this.viewer = viewer;
  }

  draw() {
    const { chosen, isAtBadTick, stage } = this.viewer;
    this.context = stage.context;
    this.drawOrders();
    this.ghosts = [];
    if (isAtBadTick) this.drawDifferences();
    const place = chosen && this.viewer.locate(chosen);
    if (place) this.drawRoute(chosen, place);
    if (place) return this.ring(place, 6, "#fff", 2);
    const end = chosen && this.viewer.locateEnd(chosen);
    if (!end) return;
    this.context.setLineDash([2, 4]);
    this.ring(end, 6, "#fff", 1.5);
    this.context.setLineDash([]);
  }

  /** A player knows only their own units' routes. */
  drawRoute({ index }, place) {
    const [{ context }, { camera, reel, time, fogPlayer }] = [this, this.viewer];
    const points = reel.routes.ahead(index, place, time);
    if (!points.length || (fogPlayer && fogPlayer !== place.look.owner)) return;
    context.beginPath();
    context.moveTo(...camera.toScreen(place.x, place.y));
    for (const point of points) context.lineTo(...camera.toScreen(...point));
    Object.assign(context, { strokeStyle: "#ffffffd0", lineWidth: 1.5 }).stroke();
    const [x, y] = points.at(-1);
    this.ring({ x, y }, 3, "#fff", 1.5);
  }

  /** A closing ring at the place that each recent command names. */
  drawOrders() {
    const { reel, time, fogPlayer } = this.viewer;
    const feeds = reel.feeds.filter((feed) => feed.isCommand).map((it) => it.seenBy(fogPlayer));
    for (const feed of feeds) {
      for (const { tick, player, rows } of feed.recent(time, FADE_TICKS, MAX_ORDER_RINGS)) {
        const point = rows.find(
          (row) => row.point?.some(Boolean) && PLACE_FIELD.test(row.path),
        )?.point;
        if (!point) continue;
        const left = 1 - (time - tick) / FADE_TICKS;
        this.context.globalAlpha = left;
        this.ring({ x: point[0], y: point[1] }, 4 + 16 * left, match.colours[player], 2);
      }
    }
    this.context.globalAlpha = 1;
  }

  /** Rings each entity that differs, with a pale figure in a dashed ring where another side has it. */
  drawDifferences() {
    const [{ context }, { camera, reel, sides, stage, time, sight }] = [this, this.viewer];
    const toScreen = ({ x, y }) => camera.toScreen(x, y);
    const isOnStage = (place) => {
      const [x, y] = toScreen(place);
      return x > 0 && y > 0 && x < camera.width && y < camera.height;
    };
    for (const [index, generation] of match.desync.marked) {
      const locate = (side) => side.locateSeen({ index, generation }, time, sight);
      const here = locate(reel);
      if (here && isOnStage(here)) this.ring(here, 3, ALARM, 2);
      for (const there of sides.map(locate)) {
        const gap = here && there ? Math.hypot(here.x - there.x, here.y - there.y) : Infinity;
        if (!there || gap * camera.scale < 2 || !isOnStage(there)) continue;
        this.ghosts.push({ index, generation, place: there });
        context.fillStyle = `${colourOf(there.look)}60`;
        this.circle(there, 0);
        context.fill();
        context.setLineDash([3, 3]);
        this.ring(there, 3, ALARM, here ? 1 : 2);
        if (here) stage.line(...toScreen(here), ...toScreen(there));
        context.setLineDash([]);
      }
    }
  }

  circle({ x, y, look }, gap) {
    const { camera, stage } = this.viewer;
    this.context.beginPath();
    this.context.arc(...camera.toScreen(x, y), (look ? stage.radius(look) : 0) + gap, 0, TAU);
  }

  ring(place, gap, strokeStyle, lineWidth) {
    this.circle(place, gap);
    Object.assign(this.context, { strokeStyle, lineWidth }).stroke();
  }
}

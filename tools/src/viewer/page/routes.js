// The chosen unit's route, as routes.rs packs it.

class Routes {
  /** For each entity's text, the ticks on which its route changed, and each one's points. */
  byEntity = new Map();

  static async open({ block, quantum, isPartial }) {
    const [bytes, routes] = [await inflate(block), Object.assign(new Routes(), { isPartial })];
    for (const reader = new Reader(bytes); reader.at < bytes.length; ) {
      const [tick, index, generation, length] = [0, 0, 0, 0].map(() => reader.number());
      let last = [0, 0];
      const next = () => (last = last.map((at) => at + reader.change() * quantum));
      const key = entityText({ index, generation });
      if (!routes.byEntity.has(key)) routes.byEntity.set(key, { ticks: [], points: [] });
      routes.byEntity.get(key).ticks.push(tick);
      routes.byEntity.get(key).points.push(Array.from({ length }, next));
    }
    return routes;
  }

  /** The points that are still ahead of an entity at `place`. */
  ahead(index, { x, y, generation }, time) {
    const all = this.byEntity.get(entityText({ index, generation }));
    const points = all?.points[lastAtMost(all.ticks, time)] ?? [];
    const gaps = points.slice(1).map(([toX, toY], leg) => {
      const [fromX, fromY] = points[leg];
      const [dx, dy] = [toX - fromX, toY - fromY];
      const along = clamp(((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy || 1), 0, 1);
      return Math.hypot(fromX + along * dx - x, fromY + along * dy - y);
    });
    const nearest = gaps.reduce((best, gap, leg) => (gap <= gaps[best] ? leg : best), 0);
    return points.slice(nearest + 1);
  }
}

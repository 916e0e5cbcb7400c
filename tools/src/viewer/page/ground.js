// The layer under the figures: the map or a grid, regions, and a player's fog.

class Ground {
  /** The fog that is drawn, once it has been unpacked. */
  fog = null;
  /** A copy of the map, with the first `count` changes of a reel laid over it. */
  changed = null;

  constructor(viewer, map) {
    Object.assign(this, { viewer, map });
    this.paintIfChanged = onChange(() => this.paint());
    this.fetchFog = onChange(async (reel, sample, player) => {
      const request = (this.request = {});
      const fog = player && sample >= 0 ? (await reel.fog(sample))[player - 1] : null;
      if (request !== this.request) return;
      this.fog = fog && { ...fog, area: reel.fogArea };
      viewer.redraw();
    });
  }

  draw() {
    const { camera, reel, time, fogPlayer } = this.viewer;
    this.fetchFog(reel, fogPlayer ? lastAtMost(reel.fogs.ticks, time) : -1, fogPlayer);
    const { x, y, scale, width, height } = camera;
    this.changes = lastAtMost(reel.terrainTicks, time) + 1;
    this.paintIfChanged(x, y, scale, width, height, devicePixelRatio, this.fog, reel, this.changes);
  }

  /** The map as it is at present. */
  picture() {
    const [{ reel }, { map, changes }] = [this.viewer, this];
    if (!changes) return map;
    if (this.changed?.reel !== reel || this.changed.count > changes) {
      const canvas = element("canvas", { width: map.width, height: map.height });
      canvas.getContext("2d").drawImage(map, 0, 0);
      this.changed = { reel, canvas, count: 0 };
    }
    const [{ canvas, count }, detail] = [this.changed, map.width / match.map.size[0]];
    for (const { picture, first } of reel.terrain.slice(count, changes)) {
      canvas.getContext("2d").drawImage(picture, ...first.map((cell) => cell * detail));
    }
    this.changed.count = changes;
    return canvas;
  }

  paint() {
    const { camera } = this.viewer;
    const context = clearedContext(byId("ground"), camera.width, camera.height);
    if (this.map) {
      context.imageSmoothingEnabled = camera.scale * match.map.size[0] < 2 * this.map.width;
      const size = match.map.size.map((metres) => metres * camera.scale);
      context.drawImage(this.picture(), ...camera.toScreen(0, 0), ...size);
      if (camera.scale > 24) this.paintGrid(context, 1, "#00000022");
    } else {
      context.fillStyle = "#1a2028";
      context.fillRect(0, 0, camera.width, camera.height);
      this.paintGrid(context, 10 ** Math.ceil(Math.log10(24 / camera.scale)), "#2a323c");
    }
    context.imageSmoothingEnabled = true;
    if (this.fog) this.paintFog(context);
    match.regions.forEach((region) => this.paintRegion(context, region));
  }

  /** All is unexplored but for the grid and the tiles, each of which replaces what it covers. */
  paintFog(ground) {
    const [{ camera }, { area, width, tiles }] = [this.viewer, this.fog];
    const context = clearedContext((this.veil ??= element("canvas")), camera.width, camera.height);
    context.fillStyle = BACKDROP + match.fogShades[0].toString(16);
    context.fillRect(0, 0, camera.width, camera.height);
    const cell = (area.high[0] - area.low[0]) / width;
    // Whole pixels leave no seam between two tiles.
    const snap = (at) => Math.round(at * devicePixelRatio) / devicePixelRatio;
    const pixel = (column, row) =>
      camera.toScreen(area.low[0] + column * cell, area.low[1] + row * cell).map(snap);
    for (const patch of [...tiles, this.fog]) {
      const [column, row] = patch.corner;
      const [left, top] = pixel(column, row);
      const [right, bottom] = pixel(column + patch.width, row + patch.height);
      if (right < 0 || bottom < 0 || left > camera.width || top > camera.height) continue;
      context.clearRect(left, top, right - left, bottom - top);
      patch.picture ??= fogPicture(patch);
      context.drawImage(patch.picture, left, top, right - left, bottom - top);
    }
    ground.drawImage(this.veil, 0, 0, camera.width, camera.height);
  }

  paintRegion(context, { name, middle, halfSize, isRound }) {
    const { camera } = this.viewer;
    const [[x, y], [across, down]] = [
      camera.toScreen(...middle),
      halfSize.map((it) => it * camera.scale),
    ];
    const ink = "#ffe2a0a0";
    Object.assign(context, {
      strokeStyle: ink,
      fillStyle: ink,
      font: "12px system-ui",
      textAlign: "center",
    });
    context.beginPath();
    if (isRound) context.arc(x, y, across, 0, 2 * Math.PI);
    else context.rect(x - across, y - down, 2 * across, 2 * down);
    context.stroke();
    if (across > 12) context.fillText(name, x, y - down - 5);
  }

  paintGrid(context, spacing, colour) {
    const { camera } = this.viewer;
    const corner = camera.toWorld(0, 0).map((at) => Math.floor(at / spacing) * spacing);
    const [[left, top], step] = [camera.toScreen(...corner), spacing * camera.scale];
    context.fillStyle = colour;
    for (let x = left; x < camera.width; x += step)
      context.fillRect(Math.round(x), 0, 1, camera.height);
    for (let y = top; y < camera.height; y += step)
      context.fillRect(0, Math.round(y), camera.width, 1);
  }
}

function fogPicture({ width, height, levels }) {
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const shades = match.fogShades.map((opacity) => (opacity << 24) | 0x16110e);
  for (let at = 0; at < pixels.length; at++) pixels[at] = shades[levels[at]];
  const picture = element("canvas", { width, height });
  picture.getContext("2d").putImageData(image, 0, 0);
  return picture;
}

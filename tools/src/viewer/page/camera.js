// Which part of the world the stage shows. X runs to the right and Y down, as in a map's file.

class Camera {
  /** The middle of the stage in metres, and pixels a metre. */
  x = 0;
  y = 0;
  scale = 1;
  width = 1;
  height = 1;

  /** `world` bounds how far it can be zoomed out. */
  constructor(world) {
    this.world = world;
  }

  toScreen(x, y) {
    return [
      (x - this.x) * this.scale + this.width / 2,
      (y - this.y) * this.scale + this.height / 2,
    ];
  }

  toWorld(x, y) {
    return [
      (x - this.width / 2) / this.scale + this.x,
      (y - this.height / 2) / this.scale + this.y,
    ];
  }

  scaleFor({ low, high }) {
    return Math.min(this.width / (high[0] - low[0]), this.height / (high[1] - low[1]));
  }

  fit(bounds) {
    [this.x, this.y] = [0, 1].map((axis) => (bounds.low[axis] + bounds.high[axis]) / 2);
    this.scale = this.scaleFor(bounds);
  }

  pan(across, down) {
    this.x -= across / this.scale;
    this.y -= down / this.scale;
  }

  /** Keeps what is under the pixel (x, y) there. */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const anchor = this.toWorld(x, y);
    this.scale = clamp(this.scale * factor, this.scaleFor(this.world) / 4, 2000);
    const [nowX, nowY] = this.toScreen(...anchor);
    this.pan(x - nowX, y - nowY);
  }
}

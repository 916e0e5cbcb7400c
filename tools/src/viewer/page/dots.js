// Small discs, drawn pixel by pixel. Without a GPU a canvas takes several times longer over each.

/** `#rrggbb` as a pixel that has no opacity yet. */
const inkOf = (hex) => parseInt(hex.slice(5, 7) + hex.slice(3, 5) + hex.slice(1, 3), 16);

const HEADING_INK = inkOf(BACKDROP);
const HEADING_OPACITY = 0.75;

/** Its unit is a CSS pixel. */
class Dots {
  isEmpty = true;

  /** Starts a new picture, of the size of `canvas`. */
  clear({ width, height }) {
    if (this.image?.width !== width || this.image.height !== height) {
      Object.assign(this, { width, height, image: new ImageData(width, height) });
      this.pixels = new Int32Array(this.image.data.buffer);
    } else if (!this.isEmpty) {
      this.pixels.fill(0);
    }
    Object.assign(this, { isEmpty: true, ratio: devicePixelRatio });
  }

  /** Replaces all that `context` shows. */
  copyTo(context) {
    if (!this.isEmpty) context.putImageData(this.image, 0, 0);
  }

  disc(x, y, radius, ink) {
    const { pixels, width, ratio } = this;
    // From here on a whole number is the middle of a pixel.
    const middleX = x * ratio - 0.5;
    const middleY = y * ratio - 0.5;
    const reach = radius * ratio + 0.5;
    const left = Math.max(Math.ceil(middleX - reach), 0);
    const right = Math.min(Math.floor(middleX + reach), width - 1);
    const bottom = Math.min(Math.floor(middleY + reach), this.height - 1);
    for (let row = Math.max(Math.ceil(middleY - reach), 0); row <= bottom; row++) {
      const down = (row - middleY) * (row - middleY);
      for (let column = left, at = row * width + left; column <= right; column++, at++) {
        const squared = (column - middleX) * (column - middleX) + down;
        if (squared <= (reach - 1) * (reach - 1)) pixels[at] = ink | (255 << 24);
        else if (squared < reach * reach) this.blend(at, ink, reach - Math.sqrt(squared));
      }
    }
    this.isEmpty = false;
  }

  /** A dark line from the middle of a disc towards its edge. */
  heading(x, y, radius, angle) {
    const { ratio } = this;
    const [across, down] = [Math.cos(angle), Math.sin(angle)];
    const isSteep = Math.abs(down) > Math.abs(across);
    const stride = 1 / Math.max(Math.abs(across), Math.abs(down));
    // Each step is one pixel along, and is shared between the two pixels beside the line.
    for (let along = 0.5; along < radius * ratio - 0.5; along += stride) {
      const [atX, atY] = [x * ratio + across * along, y * ratio + down * along];
      const beside = (isSteep ? atX : atY) - 0.5;
      const share = beside - Math.floor(beside);
      const column = Math.floor(isSteep ? beside : atX);
      const row = Math.floor(isSteep ? atY : beside);
      if (column < 0 || row < 0 || column + 1 >= this.width || row + 1 >= this.height) continue;
      const at = row * this.width + column;
      this.blend(at, HEADING_INK, HEADING_OPACITY * (1 - share));
      this.blend(at + (isSteep ? 1 : this.width), HEADING_INK, HEADING_OPACITY * share);
    }
  }

  blend(at, ink, cover) {
    const under = this.pixels[at];
    const added = (cover * 255) | 0;
    if (under === 0 || added === 0) {
      if (added) this.pixels[at] = ink | (added << 24);
      return;
    }
    const opacity = added + ((((under >>> 24) * (255 - added)) / 255) | 0);
    const part = ((added << 8) / opacity) | 0;
    // Red and blue lie far enough apart to be mixed in one product.
    const redAndBlue = Math.imul(ink & 0xff00ff, part) + Math.imul(under & 0xff00ff, 256 - part);
    const green = (ink & 0xff00) * part + (under & 0xff00) * (256 - part);
    this.pixels[at] = ((redAndBlue >>> 8) & 0xff00ff) | ((green >> 8) & 0xff00) | (opacity << 24);
  }
}

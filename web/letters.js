// Draws letters for the viewer with the browser's fonts.

class Letters {
  pen = document.createElement('canvas').getContext('2d', { willReadFrequently: true });

  /** Gives the letter's width, height, left, top and advance. */
  draw(codepoint, size) {
    // The selector asks for a plain symbol in place of an emoji, since only its shape is used.
    const letter = String.fromCodePoint(Math.min(codepoint, 0x10FFFF)) + (codepoint > 0x2000 ? '\uFE0E' : '');
    const { pen } = this, font = `${size}px "DejaVu Sans", Verdana, system-ui, sans-serif`;
    pen.font = font;
    const box = pen.measureText(letter);
    const left = Math.floor(-box.actualBoundingBoxLeft) - 1;
    const top = Math.floor(-box.actualBoundingBoxAscent) - 1;
    const width = Math.max(1, Math.ceil(box.actualBoundingBoxRight) + 1 - left);
    const height = Math.max(1, Math.ceil(box.actualBoundingBoxDescent) + 1 - top);
    Object.assign(pen.canvas, { width, height });
    Object.assign(pen, { font, fillStyle: 'white' });
    pen.fillText(letter, -left, -top);
    return [width, height, left, top, box.width];
  }

  /** How much of each pixel the last letter covers. */
  read() {
    const { width, height } = this.pen.canvas;
    return this.pen.getImageData(0, 0, width, height).data.filter((_, index) => index % 4 === 3);
  }
}

// The canvas that the viewer draws into.

class Surface {
  density = 1;

  constructor(canvas) {
    this.canvas = canvas;
  }

  /** Gives nothing in a browser without WebGL 2. */
  open() {
    const gl = this.canvas.getContext('webgl2', { alpha: false, antialias: false, depth: false });
    if (!gl) return null;
    const info = gl.getExtension('WEBGL_debug_renderer_info');
    const renderer = gl.getParameter(info ? info.UNMASKED_RENDERER_WEBGL : gl.RENDERER);
    const isSoftware = /SwiftShader|llvmpipe|Basic Render/.test(renderer);
    return { gl, isSoftware, clampsDepth: Boolean(gl.getExtension('EXT_depth_clamp')) };
  }

  /** Gives the canvas as many pixels as it covers, and returns its size in the page's units. */
  fit() {
    const { canvas } = this, size = [canvas.clientWidth || 1, canvas.clientHeight || 1];
    this.density = Math.min(Math.max(devicePixelRatio, 1), 2);
    const [width, height] = size.map((side) => Math.round(side * this.density));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    return size;
  }
}

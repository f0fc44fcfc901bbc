// Turns the keyboard, the mouse and gamepads into the viewer's events, under SDL's names.

const KEY_NAMES = {
  Space: 'space', Enter: 'return', NumpadEnter: 'return', ArrowUp: 'up', ArrowDown: 'down',
  ArrowLeft: 'left', ArrowRight: 'right', ShiftLeft: 'left_shift', ShiftRight: 'right_shift',
  ControlLeft: 'left_ctrl', ControlRight: 'right_ctrl', AltLeft: 'left_alt', AltRight: 'right_alt',
  Comma: ',', Period: '.', Semicolon: ';', Quote: "'", Slash: '/', Backslash: '\\', Minus: '-',
  Equal: '=', BracketLeft: '[', BracketRight: ']', Backquote: '`',
};
const MOUSE_BUTTONS = ['left', 'middle', 'right', 'back', 'forward'];
// These are in the order of the Gamepad specification's standard layout.
const PAD_BUTTONS = [
  'a', 'b', 'x', 'y', 'leftshoulder', 'rightshoulder', 'lefttrigger', 'righttrigger', 'back',
  'start', 'leftstick', 'rightstick', 'dpup', 'dpdown', 'dpleft', 'dpright', 'guide',
];
const PAD_AXES = ['leftx', 'lefty', 'rightx', 'righty'];
const WHEEL_NOTCH = [100, 3, 1]; // In pixels, lines and pages.

/** The name of the key in that place on a US keyboard. */
const positionOf = (code) => KEY_NAMES[code] ?? code.replace(/^(Key|Digit)/, '').toLowerCase();

class Input {
  queue = [];
  takesText = false;
  letters = new Map(); // What this keyboard has printed on each position, as far as is known.
  held = new Map(); // The event that will release each key or button that is down.
  pad = new Map();
  wheel = 0;

  constructor(canvas) {
    this.canvas = canvas;
    canvas.addEventListener('keydown', (event) => this.keyDown(event));
    canvas.addEventListener('keyup', (event) => {
      this.release(event.code, { shift: event.shiftKey });
      // macOS reports no release for a key that was pressed with Command.
      if (event.key === 'Meta') this.releaseAll();
      // Alt by itself would move the focus to the browser's menu.
      if (event.key === 'Alt') event.preventDefault();
    });
    canvas.addEventListener('blur', () => this.releaseAll());
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    canvas.addEventListener('wheel', (event) => this.turnWheel(event), { passive: false });
    for (const type of ['pointerdown', 'pointermove', 'pointerup', 'pointercancel']) {
      canvas.addEventListener(type, (event) => this.point(event));
    }
    // The browser keeps the Escape that frees the mouse to itself.
    document.addEventListener('pointerlockchange', () => {
      if (!document.pointerLockElement) this.tap('escape');
    });
    new ResizeObserver(() => this.queue.push({ control: 'window', value: 1 })).observe(canvas);
  }

  press(id, event) {
    this.held.set(id, { ...event, value: 0, repeated: false });
    this.queue.push(event);
  }

  release(id, changes) {
    if (this.held.has(id)) this.queue.push({ ...this.held.get(id), ...changes });
    this.held.delete(id);
  }

  releaseAll() {
    for (const id of this.held.keys()) this.release(id, { shift: false });
  }

  tap(control) {
    this.queue.push({ control, value: 1 }, { control, value: 0 });
  }

  keyAt(position) {
    return this.letters.get(position) ?? position;
  }

  keyDown(event) {
    const position = positionOf(event.code), ctrl = event.ctrlKey || event.metaKey;
    const isLetter = [...event.key].length === 1;
    if (isLetter && event.key !== ' ' && !event.altKey && (!event.shiftKey || /\p{L}/u.test(event.key))) {
      this.letters.set(position, event.key.toLowerCase());
    }
    const control = this.held.get(event.code)?.control ?? this.keyAt(position);
    const latin = /^[ -~]+$/.test(control) ? control : position;
    // The browser's own shortcuts, such as those that zoom, stay the browser's.
    if (event.code === 'F12' || (ctrl && isLetter && (event.altKey || !'szyc'.includes(latin)))) return;
    event.preventDefault();
    this.press(event.code, {
      control, position, value: 1, repeated: event.repeat, shift: event.shiftKey,
      ctrl: ctrl || (event.altKey && ['w', 'n'].includes(latin)),
    });
    if (this.takesText && isLetter && !ctrl) {
      this.queue.push({ control: 'text', value: 1, text: event.key });
    }
  }

  /** A second button that goes down or up arrives as a move, so the buttons are compared. */
  point(event) {
    const place = { x: event.offsetX, y: event.offsetY };
    if (event.type === 'pointerdown') {
      this.canvas.focus();
      if (!document.pointerLockElement) this.canvas.setPointerCapture(event.pointerId);
    }
    const [dx, dy] = event.type === 'pointermove' ? [event.movementX, event.movementY] : [0, 0];
    this.queue.push({ control: 'mouse', value: 0, ...place, dx, dy });
    const bit = [1, 4, 2, 8, 16];
    MOUSE_BUTTONS.forEach((name, button) => {
      if (!(event.buttons & bit[button])) {
        this.release(name, place);
      } else if (event.button === button && !this.held.has(name)) {
        this.press(name, { control: `mouse_${name}`, value: 1, ...place });
      }
    });
  }

  /** A trackpad sends many small turns, and the viewer counts whole notches. */
  turnWheel(event) {
    event.preventDefault();
    this.wheel -= event.deltaY / WHEEL_NOTCH[event.deltaMode];
    const notches = Math.trunc(this.wheel);
    this.wheel -= notches;
    if (notches) this.queue.push({ control: 'wheel', value: notches });
  }

  /** All gamepads act as one: each control has the value that is furthest from rest. */
  pollGamepads() {
    const pads = [...navigator.getGamepads?.() ?? []].filter(Boolean);
    const note = (name, valueOf) => {
      const value = pads.map((pad) => valueOf(pad) ?? 0)
        .reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a), 0);
      if (value !== (this.pad.get(name) ?? 0)) this.queue.push({ control: `pad_${name}`, value });
      this.pad.set(name, value);
    };
    PAD_BUTTONS.forEach((name, index) => note(name, (pad) => pad.buttons[index]?.value));
    PAD_AXES.forEach((name, index) => note(name, (pad) => pad.axes[index]));
  }

  events() {
    this.pollGamepads();
    return this.queue.splice(0);
  }
}

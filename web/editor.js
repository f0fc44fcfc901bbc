// The editor: a tab for each of the scene's Lua files, and the error on its line.

const TYPING_PAUSE = 400; // Milliseconds.
const BYTE_ORDER_MARK = [0xEF, 0xBB, 0xBF];

const sameBytes = (a, b) => a.length === b.length && a.every((byte, index) => byte === b[index]);

/** One file. A line that is not edited keeps its bytes, whatever they are, and its ending. */
class Script {
  doc = new CodeMirror.Doc('', 'lua');
  kept = new WeakMap();

  constructor(name, bytes) {
    Object.assign(this, { name, saved: bytes });
    this.replace(bytes);
    this.doc.clearHistory();
  }

  replace(bytes) {
    // Lua takes the mark only at the very start, so it stays out of the text, where it could move.
    this.mark = sameBytes(BYTE_ORDER_MARK, bytes.subarray(0, 3)) ? BYTE_ORDER_MARK : [];
    const lines = [];
    for (let start = this.mark.length, end = start; end <= bytes.length; end++) {
      if (end < bytes.length && bytes[end] !== 10 && bytes[end] !== 13) continue;
      const after = end + (bytes[end] === 13 && bytes[end + 1] === 10 ? 2 : 1);
      const body = bytes.subarray(start, end);
      lines.push({ text: text(body), body, ending: bytes.subarray(end, after) });
      start = after;
      end = after - 1;
    }
    const cursor = this.doc.getCursor();
    this.doc.replaceRange(lines.map((line) => line.text).join('\n'), { line: 0, ch: 0 },
      { line: this.doc.lineCount() }, 'file');
    this.doc.setCursor(cursor, null, { scroll: false });
    lines.forEach((line, index) => this.kept.set(this.doc.getLineHandle(index), line));
    this.ending = lines.length > 1 ? lines[0].ending : utf8.encode('\n');
    this.running = bytes;
  }

  bytes() {
    const pieces = [this.mark];
    this.doc.eachLine((line) => {
      const old = this.kept.get(line);
      pieces.push(old?.text === line.text ? old.body : utf8.encode(line.text),
        old?.ending.length ? old.ending : this.ending);
    });
    pieces.pop();
    return Uint8Array.from(pieces.flatMap((piece) => Array.from(piece)));
  }

  isEdited() {
    return this.isWaiting || !sameBytes(this.running, this.saved);
  }
}

class Editor {
  scripts = [];
  known = new Map(); // Every script that has been shown, by its path, with its undo history.

  /** `write` gets a script's number, from 1, and its bytes. */
  constructor({ write, leave, download }) {
    this.write = write;
    this.download = () => {
      this.flush();
      download({ name: this.shown.name, bytes: this.shown.running });
      this.shown.saved = this.shown.running;
      this.drawTabs();
    };
    const apply = () => {
      this.flush();
      leave();
    };
    this.view = new CodeMirror(element('editor'), {
      theme: 'retake', lineNumbers: true, lineWrapping: true, matchBrackets: true, tabSize: 2,
      screenReaderLabel: 'The script. Escape leaves it.',
      extraKeys: {
        Tab: (view) => view.execCommand(view.somethingSelected() ? 'indentMore' : 'insertSoftTab'),
        'Shift-Tab': 'indentLess', Esc: apply, 'Ctrl-Enter': apply, 'Cmd-Enter': apply,
        'Ctrl-S': this.download, 'Cmd-S': this.download,
      },
    });
    this.view.on('change', (_, change) => {
      if (change.origin === 'file') return;
      this.shown.isWaiting = true;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.flush(), TYPING_PAUSE);
    });
    // The rest of a wrapped line hangs under its code, so that the indentation can still be read.
    this.view.on('renderLine', (view, line, node) => {
      const indent = `${CodeMirror.countColumn(line.text, null, 2) + 4}ch`;
      Object.assign(node.style, { textIndent: `-${indent}`, paddingLeft: `calc(4px + ${indent})` });
    });
    new ResizeObserver(() => this.view.refresh()).observe(element('editor'));
  }

  /** Hands over what has been typed. */
  flush() {
    clearTimeout(this.timer);
    this.scripts.forEach((script, index) => {
      if (!script.isWaiting) return;
      Object.assign(script, { isWaiting: false, running: script.bytes() });
      this.write(index + 1, script.running);
    });
    this.drawTabs();
  }

  hasEdits() {
    return [...this.known.values()].some((script) => script.isEdited());
  }

  /** Takes the files as the viewer has them. What is being typed wins over that. */
  setScripts(files) {
    const scripts = files.map(({ path, name, bytes }) => {
      if (!this.known.has(path)) this.known.set(path, new Script(name, bytes));
      const script = this.known.get(path);
      if (!script.isWaiting && !sameBytes(script.running, bytes)) script.replace(bytes);
      return script;
    });
    const isSameScene = scripts[0] === this.scripts[0];
    this.scripts = scripts;
    if (!isSameScene && scripts.length) this.show(scripts[0]);
    this.drawTabs();
  }

  show(script) {
    if (script !== this.shown) this.view.swapDoc(script.doc);
    this.shown = script;
    this.drawTabs();
  }

  drawTabs() {
    element('tabs').replaceChildren(...this.scripts.map((script) => {
      const tab = create('button', { textContent: script.name, onclick: () => this.show(script) });
      tab.setAttribute('role', 'tab');
      tab.setAttribute('aria-selected', script === this.shown);
      tab.classList.toggle('edited', script.isEdited());
      tab.classList.toggle('failed', script === this.failure?.script);
      return tab;
    }));
  }

  /** `failure` has its text, and may have a script's number and a line. */
  setFailure(failure) {
    if (failure?.text === this.failure?.text) return;
    const old = this.failure;
    old?.widget?.clear();
    old?.script?.doc.removeLineClass(old.line, 'background', 'failed-line');
    const script = this.scripts[failure?.script - 1];
    this.failure = failure && { text: failure.text, script };
    if (script) {
      const { doc } = script, number = Math.max(1, Math.min(failure.line, doc.lineCount()));
      const note = create('div', { className: 'failure', textContent: failure.reason });
      this.failure.line = doc.addLineClass(number - 1, 'background', 'failed-line');
      this.failure.widget = doc.addLineWidget(this.failure.line, note);
      // While the user types, the text must not move under the cursor.
      if (!this.view.hasFocus()) this.showFailure();
    }
    this.drawTabs();
  }

  showFailure() {
    const { script, line } = this.failure ?? {};
    if (!script) return;
    this.show(script);
    this.view.scrollIntoView({ line: script.doc.getLineNumber(line) ?? 0, ch: 0 }, 120);
  }
}

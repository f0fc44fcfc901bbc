// Ties the page together: the gallery, the buttons, the frame loop, and what the viewer may call.

const MOST_OUTPUT_LINES = 200;

const element = (id) => document.getElementById(id);
const create = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

function download({ name, bytes }) {
  const href = URL.createObjectURL(new Blob([bytes]));
  create('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

class Page {
  canvas = element('canvas');
  surface = new Surface(this.canvas);
  input = new Input(this.canvas);
  sound = new Sound();
  letters = new Letters();
  editor = new Editor({
    write: (index, bytes) => {
      Object.assign(this, { output: [], hasNewOutput: true });
      this.run('edit', index, bytes);
    },
    download,
    leave: () => this.canvas.focus(),
  });
  status = {};
  output = [];

  /** The viewer calls these, through lua_bindings/viewer/web/ and retake.browser. */
  host = {
    openContext: () => this.surface.open(),
    density: () => this.surface.density,
    size: () => ({ results: this.surface.fit() }),
    setTitle: (title) => { this.canvas.dataset.title = title; },
    copy: (lua) => Boolean(navigator.clipboard?.writeText(lua).catch((error) => this.print(`${error}`))),
    events: () => this.input.events(),
    captureMouse: (captured) => {
      if (!captured) return document.exitPointerLock?.();
      Promise.resolve(this.canvas.requestPointerLock()).catch(() => this.input.tap('escape'));
    },
    takeText: (wanted) => { this.input.takesText = wanted; },
    keyAt: (position) => this.input.keyAt(position),
    drawLetter: (codepoint, size) => this.letters.draw(codepoint, size),
    readLetter: () => this.letters.read(),
    decodeSound: ({ path, bytes }) => this.sound.decode(this.node(path), bytes),
    decodedSound: (path) => this.sound.decoded.get(this.node(path)),
    queuedSound: () => this.sound.queued(),
    queueSound: (samples) => this.sound.queue(samples),
    enterFolder: (path) => {
      this.runtime.files.mkdirTree(path);
      this.runtime.files.chdir(path);
    },
    download,
    showScripts: (files) => {
      this.editor.setScripts(files);
      if (!files.length) this.showScript(false);
      element('toggle-script').hidden = !files.length;
    },
    showStatus: (status) => this.showStatus(status),
  };

  async start() {
    element('message').textContent = 'Loading…';
    this.runtime = await Runtime.start(this.host, (line) => this.print(line));
    this.scenes = this.runtime.run('start', embedded('bundle'));
    await Promise.all(this.sound.pending);
    this.connectButtons();
    this.connectDivider();
    this.showCards();
    watchDrops((files) => this.drop(files), (error) => this.print(`${error}`));
    this.canvas.addEventListener('webglcontextlost', () => {
      this.fail(new Error('the browser has taken the graphics context away'));
    });
    addEventListener('beforeunload', (event) => {
      if (this.editor.hasEdits() || this.status.hasChanges) event.preventDefault();
    });
    addEventListener('hashchange', () => this.route());
    this.route();
    requestAnimationFrame((now) => this.frame(now));
  }

  node(path) {
    return this.runtime.files.analyzePath(path).object;
  }

  /** Calls a function of retake.page.player. An error that gets this far has stopped the viewer. */
  run(name, ...values) {
    try {
      return this.hasFailed ? undefined : this.runtime.run(name, ...values);
    } catch (error) {
      return this.fail(error);
    }
  }

  /** The editor stays, so that its text can still be saved. */
  fail(error) {
    console.error(error);
    this.hasFailed = true;
    const message = element('message');
    message.textContent = `Retake has stopped: ${error.message ?? error}`;
    if (document.body.dataset.view !== 'scene' || !this.editor.scripts.length) {
      document.body.dataset.view = 'failed';
      return;
    }
    element('stage').replaceChildren(create('p', { className: 'stopped' },
      `${message.textContent}\n\nDownload your script, and then load the page again.`));
  }

  frame(now) {
    requestAnimationFrame((next) => this.frame(next));
    if (document.body.dataset.view === 'scene' && !this.sound.pending.size) this.run('frame', now / 1000);
    if (!this.hasNewOutput) return;
    const output = Object.assign(element('output'), { textContent: this.output.join('\n') });
    Object.assign(output, { hidden: !this.output.length }).scrollTop = output.scrollHeight;
    this.hasNewOutput = false;
  }

  print(line) {
    this.output.push(line);
    this.output.splice(0, this.output.length - MOST_OUTPUT_LINES);
    this.hasNewOutput = true;
  }

  // ---- The gallery ----

  showCards() {
    const taken = new Set();
    for (const scene of this.scenes) {
      const name = encodeURIComponent(scene.title.toLowerCase().replaceAll(' ', '_'));
      scene.hash = `#${name}`;
      for (let copy = 2; taken.has(scene.hash); copy++) scene.hash = `#${name}-${copy}`;
      taken.add(scene.hash);
    }
    if (this.scenes.length === 1) return;
    element('back').hidden = false;
    element('home').href = '#';
    element('cards').append(...this.scenes.map(({ title, summary, bytes, hash }) => {
      const src = URL.createObjectURL(new Blob([bytes], { type: 'image/jpeg' }));
      const pieces = summary.split('`').map((piece, index) => (index % 2 ? create('code', {}, piece) : piece));
      return create('li', {}, create('a', { href: hash },
        create('img', { src, alt: '' }), create('h2', {}, title), create('p', {}, ...pieces)));
    }));
  }

  route() {
    if (this.hasFailed) return;
    this.editor.flush();
    const scene = this.scenes.length === 1 ? this.scenes[0] : this.scenes.find(({ hash }) => hash === location.hash);
    document.body.dataset.view = scene ? 'scene' : 'gallery';
    document.title = `${scene?.title ?? 'Gallery'} · Retake`;
    if (!scene) return;
    element('title').textContent = scene.title;
    if (scene !== this.scene) {
      Object.assign(this, { scene, output: [], hasNewOutput: true, pausedToEdit: false });
      this.run('open', this.scenes.indexOf(scene) + 1);
    }
    this.canvas.focus();
  }

  async drop(files) {
    if (document.body.dataset.view === 'gallery') {
      location.hash = (this.scene ?? this.scenes[0]).hash;
      this.route();
    }
    this.editor.flush();
    this.run('drop', files);
    this.canvas.focus();
  }

  // ---- The scene ----

  showScript(shown) {
    document.body.classList.toggle('no-script', !shown);
    element('toggle-script').setAttribute('aria-pressed', shown);
  }

  connectButtons() {
    const onClick = (button, act) => button.addEventListener('click', () => {
      this.editor.flush();
      this.pausedToEdit = false;
      act();
      this.canvas.focus();
    });
    const toggleMode = (mode) => this.run('set_mode', this.status.mode === mode ? 'paused' : mode);
    for (const button of document.querySelectorAll('[data-key]')) {
      onClick(button, () => this.run('press', button.dataset.key));
    }
    onClick(element('play'), () => toggleMode(this.status.mode === 'reviewing' ? 'reviewing' : 'playing'));
    onClick(element('replay'), () => toggleMode('reviewing'));
    onClick(element('restart'), () => this.run('set_mode', 'playing'));
    onClick(element('leave-model'), () => this.run('leave_model'));
    onClick(element('toggle-script'), () => this.showScript(document.body.classList.contains('no-script')));
    element('clips').onchange = (event) => this.run('choose_clip', event.target.selectedIndex + 1);
    element('download').onclick = this.editor.download;
    element('state').onclick = () => this.editor.showFailure();
    element('show-licences').onclick = () => {
      document.querySelector('#licences pre').textContent = this.runtime.licences;
      element('licences').showModal();
    };
    // The take stops growing while the script is edited, so each change lands on the same frame.
    this.editor.view.on('focus', () => {
      if (this.status.mode !== 'playing') return;
      this.run('set_mode', 'paused');
      this.pausedToEdit = true;
    });
    this.canvas.addEventListener('focus', () => {
      if (this.pausedToEdit && !this.status.failure) this.run('set_mode', 'playing');
      this.pausedToEdit = false;
    });
  }

  connectDivider() {
    const divider = element('divider');
    divider.onpointerdown = (event) => {
      event.preventDefault();
      divider.setPointerCapture(event.pointerId);
    };
    divider.onpointermove = (event) => {
      if (!divider.hasPointerCapture(event.pointerId)) return;
      const share = Math.min(75, Math.max(15, 100 - (100 * event.clientX) / innerWidth));
      document.body.style.setProperty('--script-width', `${share}vw`);
    };
  }

  showStatus(status) {
    const { failure, model } = status, old = this.status;
    this.status = status;
    element('play').textContent = status.mode === 'paused' ? 'Play' : 'Pause';
    element('write').hidden = !status.hasChanges;
    for (const button of document.querySelectorAll('[data-shows]')) {
      button.setAttribute('aria-pressed', status.shown[button.dataset.shows] === true);
    }
    element('hints').replaceChildren(...status.hints.map(([keys, action]) =>
      create('span', {}, create('kbd', {}, keys), action)));

    this.editor.setFailure(failure);
    // The viewer has just printed the error, which the picture and the editor show already.
    const printed = failure ? `retake: ${failure.text}`.split('\n') : [];
    if (failure && this.output.at(-printed.length) === printed[0]) this.output.splice(-printed.length);
    const state = element('state');
    state.classList.toggle('failed', Boolean(failure));
    if (failure) {
      state.textContent = failure.text.split('\n')[0];
    } else if (status.loads === 1) {
      state.textContent = 'Edit the script, and your take is replayed through it';
    } else if (old.failure || status.loads !== old.loads) {
      state.textContent = `Replayed ${status.seconds.toFixed(1)} s in ${Math.round(status.milliseconds)} ms`;
    }

    element('model').hidden = !model;
    if (!model) return;
    element('model-name').textContent = model.name;
    element('clips').hidden = !model.clips.length;
    element('clips').replaceChildren(...model.clips.map((name, index) =>
      new Option(name || `Clip ${index + 1}`, '', false, index + 1 === model.clip)));
  }
}

const page = new Page();
page.start().catch((error) => page.fail(error));
// Tests, and the curious, can reach the viewer from the console.
window.retake = page;

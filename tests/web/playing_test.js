const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { WORLD, pageTest } = require('./support');

const ECHO = `${WORLD}
  retake.viewer.bind { dash = { "left_shift", "pad_b" }, zoom = "wheel" }
  world:on("tick", function()
    local input = world.input
    local move, look = input:axis "move", input:delta "look"
    print(("move %.2f %.2f"):format(move.x, move.z))
    for _, action in ipairs { "jump", "fire", "dash" } do
      if input:pressed(action) then print(action) end
    end
    if look ~= 0 and look:length() > 0 then print(("look %.1f %.1f"):format(look.x, look.y)) end
    if input:delta "zoom" ~= 0 then print(("zoom %g"):format(input:delta "zoom")) end
  end)
  return world`;

pageTest('the keyboard and the mouse reach the scene', async (scene, page) => {
  scene.write({ 'scene.lua': ECHO });
  await scene.open('scene.lua');
  await page.keyboard.down('w');
  await page.keyboard.down('a');
  await scene.printed(/^move -0.71 0.71$/);
  for (const [key, action] of [['Space', /^jump$/], ['ShiftLeft', /^dash$/]]) {
    await page.keyboard.press(key);
    await scene.printed(action);
  }
  await page.mouse.click(200, 150);
  await scene.printed(/^fire$/);
  // The viewer turns 0.2 degrees for a pixel.
  await page.mouse.down({ button: 'right' });
  await page.mouse.move(250, 130);
  await scene.printed(/^look 10.0 4.0$/);
  await page.mouse.up({ button: 'right' });
  await page.mouse.wheel(0, -200);
  await scene.printed(/^zoom 2$/);
  // W and A are still down as the focus leaves, and their release is never seen.
  await page.evaluate(() => { document.activeElement.blur(); retake.output = []; });
  await scene.printed(/^move 0.00 0.00$/);
});

pageTest('a captured mouse looks with no button down', async (scene, page) => {
  scene.write({ 'scene.lua': ECHO });
  await scene.open('scene.lua');
  await page.mouse.click(200, 150);
  await page.keyboard.press('m');
  await page.waitForFunction(() => document.pointerLockElement);
  await page.mouse.move(225, 150);
  await scene.printed(/^look /);
  await page.keyboard.press('Escape');
  await page.waitForFunction(() => !document.pointerLockElement);
});

pageTest('a browser without WebGL 2 is told so', async (scene, page) => {
  await page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function lacking(kind, options) {
      return kind === 'webgl2' ? null : getContext.call(this, kind, options);
    };
    console.error = () => {};
  });
  scene.write({ 'scene.lua': ECHO });
  await scene.open('scene.lua');
  assert.match(await page.innerText('#message'), /this browser has no WebGL 2/);
});

pageTest('a gamepad reaches the scene, and lets go when it is unplugged', async (scene, page) => {
  await page.addInitScript(() => { navigator.getGamepads = () => [null, window.pad]; });
  scene.write({ 'scene.lua': ECHO });
  await scene.open('scene.lua');
  // In the standard layout, B is button 1, the right trigger is button 7, and up is negative.
  await page.evaluate(() => {
    window.pad = { axes: [0.5, -0.25, 0, 0], buttons: [0, 1, 0, 0, 0, 0, 0, 1].map((value) => ({ value })) };
  });
  for (const line of [/^move 0.50 0.25$/, /^dash$/, /^fire$/]) await scene.printed(line);
  await page.evaluate(() => { window.pad = null; retake.output = []; });
  await scene.printed(/^move 0.00 0.00$/);
});

pageTest('the timeline rewinds, and a take has the same hash on the desktop', async (scene, page) => {
  const example = path.resolve('examples/third_person.lua');
  await scene.open(example);
  await page.keyboard.down('w');
  await page.keyboard.press('Space');
  await scene.titled(/tick \d\d\d/);
  const last = await scene.pause(), end = await scene.moment();
  await page.keyboard.press('Shift+Comma');
  await scene.titled(new RegExp(`tick ${last - 10},`));
  assert.notEqual((await scene.moment()).hash, end.hash);

  const { x, y, height } = await page.locator('#canvas').boundingBox();
  await page.mouse.move(x + 200, y + height - 20);
  await page.mouse.down();
  await page.mouse.move(x + 2, y + height - 20);
  await page.mouse.up();
  await scene.titled(/paused at tick 1,/);
  await page.click('#replay');
  await scene.titled(new RegExp(`paused at tick ${last},`));
  assert.equal((await scene.moment()).hash, end.hash);

  scene.write({
    'played.take': await scene.downloaded(() => page.keyboard.press('Control+s')),
    'replay.lua': `local world = dofile(${JSON.stringify(example)})
      for _ in require("retake.drive").frames(world, { input = "played.take" }) do end
      print(world.tick, world:hash())`,
  });
  assert.equal(scene.retake('run', 'replay.lua').trim(), `${last}\t${end.hash}`);

  await scene.open(example, '--input', 'played.take');
  await scene.titled(new RegExp(`paused at tick ${last},`));
  assert.equal((await scene.moment()).hash, end.hash);
  await page.keyboard.press('Alt+n');
  await scene.titled(/paused at tick 1, version 2/);
});

const STILL = (model, aperture) => `${WORLD}
  world:spawn { shape = { box = { 8, 0.2, 8 } }, position = { 0, -0.1, 0 } }
  world:spawn { shape = { sphere = 0.5 }, position = { 1.4, 0.5, -2 }, color = { 1, 0.1, 0.1 } }
  world:spawn { shape = { box = { 1, 1, 1 } }, position = { -1.2, 0.5, 1 }, color = { 0, 0.4, 1, 0.5 } }
  local hero = world:spawn { model = ${model} }
  local animator = world:animator { entity = hero }
  animator:play(hero.model:clip "run")
  world:run(0.3)
  world.time_scale = 0
  world:brain {}
  world:vcam { position = { 1, 1.5, 4 }, look_at = hero, aim = retake.aim.composer {},
    lens = { fov = 40, ${aperture} } }
  return world`;

/** The mean difference of a channel, from 0 to 255. */
function difference(a, b) {
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  let sum = 0;
  for (let i = 0; i < a.data.length; i++) sum += Math.abs(a.data[i] - b.data[i]);
  return sum / (3 * a.width * a.height);
}

/** Pauses with only the picture on the canvas, which is then 640 by 360. */
async function barePicture(scene, page) {
  await page.addStyleTag({ content: '#picture { flex: none; width: 640px; height: 360px }' });
  await page.click('#toggle-script');
  await page.keyboard.press('F8');
  await scene.titled(/tick [1-9]/);
  await scene.pause();
  await page.waitForFunction(() => !retake.run('moment').notice);
  return scene.pixels();
}

for (const density of [1, 2]) {
  pageTest(`the picture is the desktop's, at ${density} pixels to one`, async (scene, page) => {
    const render = (...flags) => {
      scene.retake('render', 'scene.lua', '-o', 'a.png', '--size', `${640 * density}x${360 * density}`, ...flags);
      return scene.pixels(fs.readFileSync(scene.path('a.png')));
    };
    scene.write({ 'scene.lua': STILL('retake.mannequin', 'aperture = 0.1, focus_distance = 4') });
    await scene.open('scene.lua');
    const blurred = await barePicture(scene, page);
    await page.keyboard.press('F11');
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    const sharp = await scene.pixels(), [nativeBlurred, nativeSharp] = [await render(), await render('--sharp')];
    const errors = [difference(blurred, nativeBlurred), difference(sharp, nativeSharp)];
    console.log('mean differences:', errors, 'blur alone:', difference(sharp, nativeBlurred));
    // Two drivers may round each pixel differently, which is half a level on average.
    assert.ok(Math.max(...errors) < 0.5);
    assert.ok(difference(sharp, nativeBlurred) > 0.5);
  }, { deviceScaleFactor: density });
}

pageTest('a subtitle is drawn, in any script', async (scene, page) => {
  const widths = [];
  for (const words of ['漢', '漢漢漢']) {
    scene.write({ 'scene.lua': `${WORLD}
      world:spawn {}
      world:sequencer { sequence = retake.sequence { tracks = {
        retake.track.fade { { start = 0, stop = 9999 } },
        retake.track.subtitle { { start = 0, stop = 9999, text = "${words}" } } } } }:play()
      return world` });
    await scene.open('scene.lua');
    const { data, width } = await barePicture(scene, page), columns = [];
    data.forEach((value, index) => index % 4 === 0 && value > 100 && columns.push((index / 4) % width));
    widths.push(Math.max(...columns) - Math.min(...columns));
  }
  // The text is 4.5% of 360 pixels high, and each of these letters is as wide as that.
  assert.ok(Math.abs(widths[1] - widths[0] - 2 * 16) <= 1, `${widths}`);
});

/** Two seconds of a sine, as a mono WAV of 16 bits. */
function wave(hertz, amplitude, rate) {
  const samples = Int16Array.from({ length: 2 * rate },
    (_, i) => 32767 * amplitude * Math.sin(2 * Math.PI * hertz * i / rate));
  const header = Buffer.from('RIFF....WAVEfmt ....................data....');
  for (const [at, value] of [[4, 36 + samples.byteLength], [16, 16], [20, 0x10001], [24, rate],
    [28, 2 * rate], [32, 0x100002], [40, samples.byteLength]]) header.writeUInt32LE(value, at);
  return Buffer.concat([header, Buffer.from(samples.buffer)]);
}

pageTest('a sound file is heard, at its own pitch and volume', async (scene, page) => {
  await page.addInitScript(() => {
    // A machine that falls behind plays in slow motion, so each frame is told that it took 50 ms.
    const request = requestAnimationFrame, times = new Map();
    window.requestAnimationFrame = (callback) => request((now) => {
      if (!times.has(now)) times.set(now, ([...times.values()].at(-1) ?? now) + 50);
      callback(times.get(now));
    });
    const { start } = AudioBufferSourceNode.prototype;
    window.heard = [];
    AudioBufferSourceNode.prototype.start = function listen(...when) {
      if (this.context instanceof AudioContext) heard.push(...this.buffer.getChannelData(1).filter(Boolean));
      start.apply(this, when);
    };
  });
  scene.write({ 'tone.wav': wave(440, 0.5, 22050), 'bad.wav': 'RIFF....WAVE', 'scene.lua': `${WORLD}
    world:on("tick", function()
      if world.input:pressed "jump" then
        world:sound { file = "bad.wav" }
        world:sequencer { sequence = retake.sequence { tracks = {
          retake.track.audio { { start = 0, stop = 9999, file = "tone.wav", loop = true } } } } }:play()
      end
    end)
    return world` });
  await scene.open('scene.lua');
  await page.keyboard.press('Space');
  await page.waitForFunction(() => heard.length > 48000);
  const heard = await page.evaluate(() => window.heard);
  assert.ok(Math.abs(heard.reduce((a, b) => Math.max(a, b)) - 0.5) < 0.01);
  // A block is stretched a little to end on a tick, so the usual period is taken.
  const rises = heard.flatMap((sample, i) => (sample > 0 && heard[i - 1] < 0 ? [i] : []));
  const periods = rises.slice(1).map((at, i) => at - rises[i]).sort((a, b) => a - b);
  assert.ok(Math.abs(periods[periods.length >> 1] - 48000 / 440) < 1, `${periods[periods.length >> 1]}`);
  await scene.printed(/sound 'bad.wav' is silent.*this browser cannot decode it/);
});

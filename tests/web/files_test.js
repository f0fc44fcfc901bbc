const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { WORLD, pageTest } = require('./support');

/** A PNG of one green pixel. */
function greenPng() {
  const { deflateSync, gzipSync } = require('node:zlib');
  // Node.js 18 has no crc32, but gzip's trailer starts with it.
  const crc32 = (bytes) => gzipSync(bytes).subarray(-8).readUInt32LE();
  const chunk = (name, bytes) => {
    const body = Buffer.concat([Buffer.from(name), Buffer.from(bytes)]), whole = Buffer.alloc(body.length + 8);
    whole.writeUInt32BE(body.length - 4);
    body.copy(whole, 4);
    whole.writeUInt32BE(crc32(body), body.length + 4);
    return whole;
  };
  return Buffer.concat([Buffer.from('\x89PNG\r\n\x1A\n', 'latin1'),
    chunk('IHDR', [0, 0, 0, 1, 0, 0, 0, 1, 8, 2, 0, 0, 0]),
    chunk('IDAT', deflateSync(Buffer.from([0, 0, 255, 0]))), chunk('IEND', [])]);
}

/** A green triangle in three files. Its one node has the given name. */
function triangle(folder, name, node) {
  const floats = new Float32Array([-1, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 1]);
  return {
    [`${folder}/${name}.bin`]: Buffer.from(floats.buffer),
    [`${folder}/maps/skin.png`]: greenPng(),
    [`${folder}/${name}.gltf`]: JSON.stringify({
      asset: { version: '2.0' }, nodes: [{ name: node, mesh: 0 }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
      materials: [{ doubleSided: true, pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
      textures: [{ source: 0 }], images: [{ uri: 'maps/skin.png' }],
      accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3' },
        { bufferView: 0, byteOffset: 36, componentType: 5126, count: 3, type: 'VEC2' }],
      bufferViews: [{ buffer: 0, byteLength: 60 }], buffers: [{ uri: `${name}.bin`, byteLength: 60 }],
    }),
  };
}

async function greenShare(scene) {
  const { data } = await scene.pixels();
  const green = data.filter((red, i) => i % 4 === 0 && data[i + 1] > 2 * Math.max(red, data[i + 2], 40));
  return green.length / (data.length / 4);
}

const SHOWS = (load) => `${WORLD}local model = ${load}
  print("node " .. model.nodes[1].name)
  world:spawn { model = model }
  return world`;

pageTest('a model is inside with its texture, and one of its name replaces it', async (scene) => {
  scene.write({
    ...triangle('art', 'hero', 'first'), ...triangle('new', 'hero', 'second'), 'bad/hero.gltf': '{',
    'game/scene.lua': SHOWS('retake.load_model "../art/hero.gltf"'),
  });
  await scene.open('game/scene.lua');
  await scene.printed(/^node first$/);
  await scene.titled(/tick [1-9]/);
  assert.ok(await greenShare(scene) > 0.01);
  await scene.drop('bad/hero.gltf');
  await scene.printed(/^hero.gltf: /);
  await scene.page.keyboard.press('F5');
  await scene.titled(/version 2 -/);
  await scene.drop('new');
  await scene.printed(/^node second$/);
});

pageTest('a dropped model becomes the argument of a script that takes one', async (scene) => {
  scene.write({
    ...triangle('new', 'guest', 'visitor'),
    'scene.lua': SHOWS('... and retake.load_model(...) or retake.mannequin'),
  });
  await scene.open('scene.lua');
  await scene.titled(/tick [1-9]/);
  assert.equal(await greenShare(scene), 0);
  await scene.drop('new/guest.gltf', 'new/guest.bin', 'new/maps');
  await scene.printed(/^node visitor$/);
  await scene.titled(/^scene.lua: .* version 2 -/);
  assert.ok(await greenShare(scene) > 0.01);
});

pageTest('any other script waits while a dropped model is shown by itself', async (scene, page) => {
  scene.write({ ...triangle('new', 'guest', 'visitor'), 'scene.lua': `${WORLD}return world` });
  await scene.open('scene.lua');
  await scene.titled(/tick [1-9]/);
  const tick = await scene.pause();
  await scene.drop('new');
  await scene.titled(/^guest.gltf: playing at tick [1-9]/);
  assert.ok(await greenShare(scene) > 0.01);
  await page.click('#leave-model');
  await scene.titled(new RegExp(`^scene.lua: paused at tick ${tick},`));
  await scene.drop('new');
  await scene.titled(/^guest.gltf: /);
});

pageTest('every example plays from the gallery', async (scene, page) => {
  const isScene = (name) => /(?<!_scenario|^character)\.lua$/.test(name);
  const scripts = [...fs.readdirSync('examples').filter(isScene), 'arena/main.lua'];
  await scene.open('--seconds', '2', ...scripts.map((name) => path.resolve('examples', name)));
  assert.equal(await page.locator('#cards a').count(), scripts.length);
  await page.waitForFunction(() => [...document.images].every((image) => image.naturalWidth === 640));
  for (const [index, script] of scripts.entries()) {
    await page.locator('#cards a').nth(index).click();
    const [title] = await scene.titled(new RegExp(`^${path.basename(script)}: .*(tick \\d\\d|error).*`));
    assert.doesNotMatch(title, /error/);
    await page.click('#back');
  }
}, { viewport: { width: 700, height: 480 } });

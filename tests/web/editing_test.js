const assert = require('node:assert/strict');
const { WORLD, pageTest } = require('./support');

// It prints how far it has gone, and for how many ticks the key has been down.
const RUNNER = {
  'scene.lua': `${WORLD}local speed = require "speed"
local data = world.data
data.held, data.gone = 0, 0
world:on("tick", function()
  local push = world.input:axis("move").z
  data.held, data.gone = data.held + push, data.gone + push * speed
  print(("%d: held %d, gone %d"):format(world.tick, data.held, data.gone))
end)
return world`,
  'speed.lua': '-- Metres a tick.\nreturn 3\n',
};

const lineShown = (page) => page.evaluate(() => Number(document.querySelector('.failed-line')
  .parentNode.querySelector('.CodeMirror-linenumber').textContent));

pageTest('a change to a module replays the take, and stops on the same tick', async (scene, page) => {
  scene.write(RUNNER);
  await scene.open('scene.lua');
  await page.keyboard.down('w');
  await scene.printed(/held \d\d/);
  await page.keyboard.up('w');
  const tick = await scene.pause();
  const [, when, held, gone] = await scene.printed(/(\d+): held (\d+), gone (\d+)/);
  assert.equal(Number(gone), 3 * held);
  await page.click('#tabs >> text=speed.lua');
  await scene.replace('3', '7');
  await scene.titled(new RegExp(`paused at tick ${tick}, version 2`));
  assert.equal(await page.evaluate(() => retake.output.at(-1)), `${when}: held ${held}, gone ${7 * held}`);
});

pageTest('an error shows its file and line, and the last world stays', async (scene, page) => {
  scene.write(RUNNER);
  await scene.open('scene.lua');
  await scene.printed(/held/);
  await scene.replace('data.held, data.gone = 0, 0', 'data.held, = 0');
  await scene.titled(/paused at .* version 1, error/);
  assert.equal(await lineShown(page), 5);
  assert.match(await page.textContent('.failure'), /^unexpected symbol near '='/);

  await scene.replace('data.held, = 0', 'data.held, data.gone = 0, {}');
  await page.waitForSelector('.failure >> text=arithmetic on a table');
  assert.equal(await lineShown(page), 8);
  assert.equal(await page.locator('.failure').count(), 1);

  await scene.replace('0, {}', '0, 0');
  await scene.titled(/version 2 -/);
  assert.equal(await page.locator('.failure, .failed-line').count(), 0);

  await page.click('#tabs >> text=speed.lua');
  await scene.replace('return 3', 'while true do end');
  await page.waitForSelector('.failure >> text=was stopped');
  assert.equal(await lineShown(page), 2);
  await scene.replace('while true do end', 'return 1');
  await scene.titled(/version 3 -/);
});

pageTest('a script stays text, and an edit keeps the bytes of other lines', async (scene, page) => {
  const markup = '</script><!--<script>window.ran = 1</script><img src=x onerror="window.ran = 1">';
  const script = (number) => Buffer.from(
    `\xEF\xBB\xBF-- ${markup}\r\n${WORLD}local odd = "\xE9\xFF\x00\x1B"\r\n`
    + `print(${number}, #odd, odd:byte(1, -1))\r\nprint [[${markup}]]\nreturn world`, 'latin1');
  scene.write({ '<b>&.lua': script(1) });
  await scene.open('<b>&.lua');
  await scene.printed(/^1\t4\t233\t255\t0\t27$/);
  assert.equal(await page.textContent('#title'), '<b>&');
  assert.deepEqual(await scene.downloaded(() => page.click('#download')), script(1));
  await scene.replace('print(1', 'print(2');
  await scene.printed(/^2\t4\t233\t255\t0\t27$/);
  assert.deepEqual(await scene.downloaded(() => page.click('#download')), script(2));

  await scene.replace('print [[', 'error [[');
  await page.waitForSelector('.failure');
  assert.equal(await page.textContent('.failure'), markup);
  assert.equal(await page.evaluate(() => window.ran), undefined);
});

pageTest('a byte order mark is not shown, and stays before what is pasted at the top', async (scene, page) => {
  const script = `${WORLD}print "old"\nreturn world\n`.replaceAll('\n', '\r\n');
  scene.write({ 'scene.lua': `\uFEFF${script}` });
  await scene.open('scene.lua');
  await scene.printed(/^old$/);
  assert.equal(await page.evaluate(() => retake.editor.view.getLine(0)), WORLD.split('\n')[0]);
  await scene.replace('', 'print "new"\n');
  await scene.printed(/^new$/);
  assert.deepEqual(await scene.downloaded(() => page.click('#download')),
    Buffer.from(`\uFEFFprint "new"\r\n${script}`));
});

pageTest('what a script prints leaves room for the editor in a small window', async (scene, page) => {
  scene.write(RUNNER);
  await scene.open('scene.lua');
  await scene.printed(/^\d\d+: held/);
  const height = async (id) => (await page.locator(id).boundingBox()).height;
  assert.ok(await height('#editor') > await height('#output'));
}, { viewport: { width: 800, height: 450 } });

pageTest('a vcam that is moved in the viewer is written into the editor', async (scene, page) => {
  scene.write({ 'scene.lua': `${WORLD}world:spawn { shape = { sphere = 1 } }\nworld:brain {}\n`
    + 'world:vcam { name = "wide", position = { 0, 1, 9 } }\nreturn world\n' });
  await scene.open('scene.lua');
  await scene.titled(/tick [1-9]/);
  await page.click('text=Director');
  await scene.pause();
  await page.keyboard.press('Tab');
  await page.keyboard.press('b');
  await page.click('#write');
  await page.waitForSelector('#tabs .edited');
  const text = await page.evaluate(() => retake.editor.view.getValue());
  assert.match(text, /name = "wide", position = /);
  assert.doesNotMatch(text, /\{ 0, 1, 9 \}/);
}, { viewport: { width: 1280, height: 720 } });

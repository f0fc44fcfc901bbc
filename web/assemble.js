// Joins the runtime's parts into one page, which has no scene in it yet.
// usage: node assemble.js RUNTIME.js CODEMIRROR_FOLDER OUTPUT LICENCE...
const fs = require('fs');
const path = require('path');
const zlib = require('zlib');

const [runtime, codemirror, output, ...licences] = process.argv.slice(2);
const read = (...parts) => fs.readFileSync(path.join(...parts), 'utf8');
const zipped = (bytes) => zlib.gzipSync(bytes, { level: 9 }).toString('base64');

const SCRIPTS = ['runtime', 'surface', 'input', 'sound', 'letters', 'editor', 'drop', 'page'];
const EDITOR = ['lib/codemirror.js', 'mode/lua/lua.js', 'addon/edit/matchbrackets.js'];
// These serve only the command and the type checker.
const LEFT_OUT = ['commands', 'starter', 'types'];

function luaFiles(folder, to, files = {}) {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const from = path.join(folder, entry.name);
    if (entry.isDirectory() && !LEFT_OUT.includes(entry.name)) luaFiles(from, `${to}/${entry.name}`, files);
    if (entry.name.endsWith('.lua')) files[`${to}/${entry.name}`] = read(from);
  }
  return files;
}

/** Code stands in the page as it is, so it must not end its own element. */
function inline(texts) {
  const joined = texts.join('\n'), [fault] = joined.match(/<\/(script|style)|<!--|@RETAKE_/i) ?? [];
  if (fault) throw new Error(`the page's code holds "${fault}"`);
  return joined;
}

const parts = {
  STYLE: inline([read(codemirror, 'lib/codemirror.css'), read(__dirname, 'page.css')]),
  WASM: zipped(fs.readFileSync(runtime.replace(/\.js$/, '.wasm'))),
  LIBRARY: zipped(JSON.stringify({
    files: luaFiles(path.join(__dirname, '../scripts/retake'), '/lua/retake'),
    licences: licences.map((each) => {
      const [, name, file] = each.match(/^(.*?)=(.*)$/);
      return `${name}\n${'='.repeat(name.length)}\n\n${read(file).trim()}`;
    }).join('\n\n\n'),
  })),
  LIBRARIES: inline([read(runtime), ...EDITOR.map((file) => read(codemirror, file))]),
  SCRIPT: inline(["'use strict';", '{', ...SCRIPTS.map((name) => read(__dirname, `${name}.js`)), '}']),
};

fs.mkdirSync(path.dirname(output), { recursive: true });
fs.writeFileSync(output, read(__dirname, 'page.html').replace(/@([A-Z]+)@/g, (_, name) => parts[name]));

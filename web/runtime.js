// Starts the WebAssembly runtime, and carries values between JavaScript and its Lua state.

const utf8 = new TextEncoder();
const text = (bytes) => new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);

/** The bytes that an element of the page holds as Base64. */
function embedded(id) {
  const binary = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

function unzipped(id) {
  const stream = new Blob([embedded(id)]).stream();
  return new Response(stream.pipeThrough(new DecompressionStream('gzip')));
}

class Runtime {
  static BOOLEAN = 1;
  static NUMBER = 3;
  static STRING = 4;
  static TABLE = 5;

  /** `host` has the functions that the viewer calls, and `print` gets each line of its output. */
  static async start(host, print) {
    const [wasmBinary, library] =
      await Promise.all([unzipped('wasm').arrayBuffer(), unzipped('library').json()]);
    const runtime = new Runtime();
    const callHost = (state, name, first) => runtime.callHost(host, state, name, first);
    const wasm = await createRuntime({
      wasmBinary, host, callHost, print, printErr: print, stdin: () => null,
    });
    for (const [path, source] of Object.entries(library.files)) {
      wasm.FS.mkdirTree(path.replace(/[^/]*$/, ''));
      wasm.FS.writeFile(path, source);
    }
    return Object.assign(runtime, {
      wasm, files: wasm.FS, licences: library.licences,
      state: wasm._rtkw_new_state(), length: wasm._malloc(4),
    });
  }

  /** Calls a function of retake.page.player. */
  run(name, ...values) {
    for (const value of [name, ...values]) this.push(this.state, value);
    const succeeded = this.wasm._rtkw_run(this.state, values.length);
    const result = this.read(this.state, -1);
    this.wasm._lua_settop(this.state, -2);
    if (!succeeded) throw new Error(result);
    return result;
  }

  /** A function that gives several results returns them in a list called `results`. */
  callHost(host, state, name, first) {
    const values = [];
    for (let i = first; i <= this.wasm._lua_gettop(state); i++) values.push(this.read(state, i));
    const result = host[name](...values);
    const results = result?.results ?? [result];
    for (const each of results) this.push(state, each);
    return results.length;
  }

  push(state, value) {
    const { wasm } = this;
    wasm._lua_checkstack(state, 3);
    if (value === undefined || value === null) {
      wasm._lua_pushnil(state);
    } else if (typeof value === 'boolean') {
      wasm._lua_pushboolean(state, value);
    } else if (Number.isSafeInteger(value)) {
      wasm._lua_pushinteger(state, BigInt(value));
    } else if (typeof value === 'number') {
      wasm._lua_pushnumber(state, value);
    } else if (typeof value === 'string' || value instanceof Uint8Array) {
      const bytes = typeof value === 'string' ? utf8.encode(value) : value;
      const copy = wasm._malloc(bytes.length + 1);
      if (!copy) throw new Error('the page is out of memory');
      wasm.HEAPU8.set(bytes, copy);
      wasm._lua_pushlstring(state, copy, bytes.length);
      wasm._free(copy);
    } else {
      wasm._lua_createtable(state, 0, 0);
      for (const [key, item] of Object.entries(value)) {
        this.push(state, Array.isArray(value) ? Number(key) + 1 : key);
        this.push(state, item);
        wasm._lua_rawset(state, -3);
      }
    }
  }

  /** A table is an array, with its other keys as properties. A string is text, unless `isBytes`. */
  read(state, index, isBytes) {
    const { wasm } = this;
    switch (wasm._lua_type(state, index)) {
    case Runtime.BOOLEAN:
      return Boolean(wasm._lua_toboolean(state, index));
    case Runtime.NUMBER:
      return wasm._lua_tonumberx(state, index, 0);
    case Runtime.STRING: {
      const start = wasm._lua_tolstring(state, index, this.length);
      const bytes = wasm.HEAPU8.slice(start, start + wasm.HEAPU32[this.length >> 2]);
      return isBytes ? bytes : text(bytes);
    }
    case Runtime.TABLE: {
      const table = [], at = index < 0 ? wasm._lua_gettop(state) + index + 1 : index;
      for (this.push(state, null); wasm._lua_next(state, at); wasm._lua_settop(state, -2)) {
        const key = this.read(state, -2);
        table[typeof key === 'number' ? key - 1 : key] = this.read(state, -1, key === 'bytes');
      }
      return table;
    }
    default:
      return undefined;
    }
  }
}

// The functions of browser.h. They turn pointers into values, and leave the work to the page's `host`.
mergeInto(LibraryManager.library, {
  rtkw_call: function (state, name, first) {
    return Module['callHost'](state, UTF8ToString(name), first);
  },

  rtkw_open_context__deps: ['$GL'],
  rtkw_open_context: function () {
    var opened = Module['host'].openContext();
    if (!opened) return 0;
    var options = { majorVersion: 2, enableExtensionsByDefault: false };
    GL.makeContextCurrent(GL.registerContext(opened.gl, options));
    return 1 | (opened.isSoftware ? 2 : 0) | (opened.clampsDepth ? 4 : 0);
  },

  rtkw_density: function () {
    return Module['host'].density();
  },

  rtkw_draw_letter: function (codepoint, size, measures) {
    HEAPF32.set(Module['host'].drawLetter(codepoint, size), measures >> 2);
  },

  rtkw_read_letter: function (coverage) {
    HEAPU8.set(Module['host'].readLetter(), coverage);
  },

  rtkw_read_sound: function (path, frames) {
    var sound = Module['host'].decodedSound(UTF8ToString(path));
    if (!sound) return -1;
    for (var side = 0; frames && side < 2; side++) {
      var samples = sound.getChannelData(side);
      for (var i = 0; i < samples.length; i++) HEAPF32[(frames >> 2) + 2 * i + side] = samples[i];
    }
    return sound.length;
  },

  rtkw_queue_sound: function (frames, count) {
    Module['host'].queueSound(new Float32Array(HEAPU8.slice(frames, frames + 8 * count).buffer));
  },

  // core/platform/emscripten asks these of Node.js. A page is no file, process or terminal.
  rtk_node_script_path: function () { return 0; },
  rtk_node_process_id: function () { return 1; },
  rtk_node_is_terminal: function () { return 0; },
  rtk_node_set_variable: function () {},
  rtk_node_adopt: function () {},
  rtk_node_run__deps: ['$ERRNO_CODES'],
  rtk_node_run: function (firstWord, words, output, result, seconds, out) {
    HEAP32[out >> 2] = ERRNO_CODES.ENOSYS;
  },
});

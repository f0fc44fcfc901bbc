// What a program under Node.js needs beyond Emscripten's C library. This is a library for its linker.
mergeInto(LibraryManager.library, {
  // Emscripten makes up an environment of its own, as a page has none.
  $rtkInheritEnvironment__deps: ['$ENV'],
  $rtkInheritEnvironment__postset: 'Object.assign(ENV, process.env);',
  $rtkInheritEnvironment: {},

  rtk_node_script_path__deps: ['$rtkInheritEnvironment'],
  rtk_node_script_path: function (out, size) {
    return stringToUTF8(__filename, out, size) === lengthBytesUTF8(__filename);
  },

  rtk_node_process_id: function () {
    return process.pid;
  },

  rtk_node_is_terminal: function (descriptor) {
    return require('tty').isatty(descriptor);
  },
});

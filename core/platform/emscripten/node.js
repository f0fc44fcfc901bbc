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

  // Other programs get their environment from Node.js, not from the C library.
  rtk_node_set_variable: function (name, value) {
    if (value) process.env[UTF8ToString(name)] = UTF8ToString(value);
    else delete process.env[UTF8ToString(name)];
  },

  rtk_node_process_id: function () {
    return process.pid;
  },

  rtk_node_is_terminal: function (descriptor) {
    return require('tty').isatty(descriptor);
  },

  // processes.c describes the arguments, and the four numbers of `out`.
  rtk_node_run__deps: ['$FS', '$ERRNO_CODES'],
  rtk_node_run: function (firstWord, words, output, result, seconds, out) {
    var line = firstWord ? [process.execPath, __filename, UTF8ToString(firstWord)] : [];
    for (var at = words >> 2; HEAPU32[at]; at++) line.push(UTF8ToString(HEAPU32[at]));
    var files = [output, output].concat(result < 0 ? [] : [result]);
    var ran = require('child_process').spawnSync(line[0], line.slice(1), {
      stdio: ['inherit'].concat(files.map((file) => FS.getStream(file).nfd)),
      timeout: seconds * 1000 < 2 ** 31 ? Math.max(1, Math.ceil(seconds * 1000)) : undefined,
      killSignal: 'SIGKILL',
    });
    var hasTimedOut = ran.error && ran.error.code === 'ETIMEDOUT';
    var failure = ran.error && !hasTimedOut ? ERRNO_CODES[ran.error.code] || ERRNO_CODES.EIO : 0;
    HEAP32.set([failure, ran.status, require('os').constants.signals[ran.signal], hasTimedOut], out >> 2);
  },

  // Makes an inherited file known to the C library, as standard output is.
  rtk_node_adopt__deps: ['$FS'],
  rtk_node_adopt: function (descriptor) {
    FS.streams[descriptor] = Object.assign({}, FS.streams[1], { fd: descriptor, nfd: descriptor });
  },
});

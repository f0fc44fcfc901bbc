#!/usr/bin/env bash
# Builds the web runtime, which `retake export -o scene.html` puts into each page. It installs what is
# missing, and leaves share/retake/runtime.html in the build folder, where the command looks for it.
# shellcheck source=scripts/ports/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/ports/common.sh"
# shellcheck source=scripts/ports/emscripten.sh
source scripts/ports/emscripten.sh

runtime=$build/share/retake/runtime.html
codemirror=/usr/share/javascript/codemirror

install_packages build web
# The system's include folder is for this machine, so only stb's headers are taken from it.
mkdir -p "$wasm_libraries/include"
ln -sfn /usr/include/stb "$wasm_libraries/include/stb"
# Emscripten's optimiser needs Debian's modules, which a Node.js from elsewhere does not look for.
export NODE_PATH=/usr/share/nodejs
build_wasm "$ports/web" retake_web -DRETAKE_WEB=ON -DCMAKE_C_FLAGS_RELEASE="-O2 -DNDEBUG"

# A page hands these libraries on, so it holds their notices.
notices=(Retake=LICENSE)
for package in liblua5.4-dev libcglm-dev libjansson-dev zlib1g-dev libmeshoptimizer-dev libstb-dev \
  libjs-codemirror; do
  name=${package#lib}
  notices+=("${name%-dev}=/usr/share/doc/$package/copyright")
done
notices+=("lz4=$(debian_source lz4)/lib/LICENSE"
  "musl=$(em-config EMSCRIPTEN_ROOT)/system/lib/libc/musl/COPYRIGHT"
  "Emscripten=/usr/share/doc/emscripten/copyright")

node web/assemble.js "$ports/web/bin/retake_web.js" "$codemirror" "$runtime" "${notices[@]}"
echo "Built $runtime: $(($(gzip -9 <"$runtime" | wc -c) / 1000)) KB gzipped"

#!/usr/bin/env bash
# Runs the formatter, the linters and the Lua type checker. Any warning is a failure.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
cd "$root"

install_packages build test lint windows

sources() {
  git ls-files -z --cached --others --exclude-standard -- "$@"
}

# Debian 12 has no lua-language-server, so it comes from conda-forge.
find_type_checker() {
  local folder=$build/tools/lua-language-server
  command -v lua-language-server && return
  if [[ ! -x $folder/bin/lua-language-server ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "Install lua-language-server, or micromamba so that this script can." >&2
      return 1
    fi
    quietly micromamba create -y -p "$folder" -c conda-forge --override-channels \
      'lua-language-server=3.17' || return 1
  fi
  echo "$folder/bin/lua-language-server"
}

echo "clang-format"
sources '*.c' '*.h' '*.inc' '*.cpp' | xargs -0 clang-format --dry-run --Werror

echo "shellcheck"
sources '*.sh' .ci/run | xargs -0 shellcheck

echo "luacheck"
sources '*.lua' '*.rockspec' | xargs -0 luacheck --quiet

echo "generated files"
"$root/scripts/generate.sh" --check

echo "lua-language-server"
checker=$(find_type_checker)
quietly "$checker" --check "$root" --checklevel Warning --logpath "$build/tools/log" \
  --metapath "$build/tools/meta"

echo "clang-tidy"
quietly cmake -S "$root" -B "$build" -DRETAKE_TESTS=ON
# This build has no flags for the other systems' sources.
sources '*.c' ':!core/platform/windows' ':!core/platform/emscripten' |
  quietly xargs -0 -n 8 -P "$jobs" clang-tidy -p "$build" --quiet
quietly clang-tidy --quiet core/platform/windows/*.c -- --target=x86_64-w64-mingw32 -std=c11 -Icore \
  -D_UCRT -D_WIN32_WINNT=0x0A00 -DWIN32_LEAN_AND_MEAN
quietly clang-tidy --quiet core/platform/emscripten/*.c -- -std=c11 -Icore -D_XOPEN_SOURCE=700

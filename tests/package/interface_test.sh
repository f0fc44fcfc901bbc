#!/usr/bin/env bash
# Each installed header stands alone in C and C++, and the libraries export what the headers declare.
# usage: interface_test.sh BUILD
set -euo pipefail
# shellcheck source=tests/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
install_build "$1"
cd "$prefix/include"
strict=(-Wall -Wextra -Wpedantic -Werror -fsyntax-only -I .)

for header in retake/*.h; do
  echo "#include <$header>" | cc -std=c11 "${strict[@]}" -x c -
  echo "#include <$header>" | c++ -std=c++11 "${strict[@]}" -x c++ -
done

# The names that RTK_API declares in those headers.
declared() {
  cat "$@" | grep -v '^#' | tr '\n' ' ' | grep -oP 'RTK_API [^(;]*?\K\w+(?=[(;]|\[)' | sort -u
}

# symbols NM_OPTIONS...
symbols() {
  nm --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | sort -u
}

if [[ -e $libraries/libretake.so ]]; then
  core=()
  for header in retake/*.h; do
    [[ $header =~ /(io|take|lua)\.h ]] || core+=("$header")
  done
  diff <(declared "${core[@]}") <(symbols -D "$libraries/libretake.so")
  diff <(declared retake/{io,take}.h) <(symbols -D "$libraries/libretake_io.so")
  diff <(declared retake/*.h) <(symbols -D "$libraries/libretake_lua.so")
else
  # An archive cannot hide its inner names, but they keep out of a host's way.
  diff /dev/null <(symbols "$libraries"/*.a | grep -vE '^(rtkl?_|luaopen_retake_)')
fi

# The module and the command offer the viewer the public names, and nothing else of Retake's.
for binary in "$prefix/bin/retake" "$prefix/lib/lua/5.4/retake/core.so"; do
  diff /dev/null <(symbols -D "$binary" | grep '^rtk' | comm -23 - <(declared retake/*.h))
done

# From C++, every name links: none was left outside extern "C".
read -ra flags <<<"$(pkg-config --cflags --libs retake-lua lua5.4)"
{
  printf '#include <%s>\n' retake/*.h
  echo "const void *names[] = {"
  declared retake/*.h | sed 's/.*/(const void *)\&&,/'
  echo "}; int main() { return !names[0]; }"
} | c++ -x c++ - "${flags[@]}" -o "$scratch/every_name"

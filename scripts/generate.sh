#!/usr/bin/env bash
# Makes the Lua type annotations and docs/reference.md from the bindings and field tables, and the
# binding for LuaJIT from the C headers. With --check it writes nothing, and fails if any is stale.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
exec "$root/scripts/run.sh" run "$root/scripts/generate/main.lua" -- "$root" "$@"

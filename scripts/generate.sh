#!/usr/bin/env bash
# Makes the Lua type annotations and docs/reference.md from the bindings and field tables.
# With --check it writes nothing, and fails if either is stale.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
exec "$root/scripts/run.sh" run "$root/scripts/generate/main.lua" -- "$root" "$@"

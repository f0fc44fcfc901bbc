#!/usr/bin/env bash
# The installed command and module, used as their users would.
# usage: install_test.sh BUILD
set -euo pipefail
# shellcheck source=tests/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
install_build "$1"

check_installation "$prefix"

cat >camera_spec.lua <<'EOF'
local scenario = require "retake.scenario"
scenario("stands for an it", function(t) t:equal(t:world().tick, 0) end)
scenario("fails as an it", function(t) t:equal(1, 2) end)
describe("inside an it", function()
  it("runs at once", function()
    assert.has_error(function() scenario("fails", function(t) t:equal(1, 2) end) end)
  end)
end)
EOF
summary=$(with_modules_of "$prefix" busted --lua=lua5.4 camera_spec.lua || true)
grep -E "^2 successes / (1 failure / 0 errors|0 failures / 1 error)" <<<"$summary"

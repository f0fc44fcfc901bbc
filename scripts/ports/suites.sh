# shellcheck shell=bash disable=SC2154 # common.sh sets the variables
# Runs the tests of a cross build whose programs this machine can start. Source it after common.sh.

# These drive this machine's own tools, or need a part that these builds leave out.
native_only='^lua/(viewer|manual|page)/|/formats_scenario$|^(package|fuzz|structure)/|^examples/[a-z]+_host$'

# check_suites FOLDER [PATTERN] builds the tests and counts one check for each CTest test, apart from
# those that match the pattern. A test that skips some of its cases is listed, and passes.
check_suites() {
  local log=$1/suites.log name outcome programs
  mapfile -t programs < <(find tests/core -name '*_test.c' ! -name accuracy_test.c -printf '%f\n')
  quietly cmake --build "$1" --parallel "$jobs" \
    --target "${programs[@]%.c}" state_test
  CI=false run_tests "$1" --exclude-regex "$native_only${2:+|$2}" >"$log" 2>&1 || true
  sed -n '/^What was skipped/,$p' "$log"
  check "CTest ran" grep -q 'tests passed' "$log"
  while read -r name outcome; do
    check "$name" has_passed "$outcome" "$log"
  done < <(sed -En 's/^ *[0-9]+\/[0-9]+ Test +#[0-9]+: ([^ ]+) [ .*]*([A-Za-z]+).*/\1 \2/p' "$log")
}

has_passed() {
  echo "$1: see $2"
  [[ $1 == Passed || $1 == Skipped ]]
}

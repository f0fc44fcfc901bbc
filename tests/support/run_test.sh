#!/usr/bin/env bash
# Runs a test for CTest, so that one which skipped anything is never reported as passed.
# usage: run_test.sh SHARED_FOLDER COMMAND...
set -uo pipefail

# The output is passed on as it comes, so that a test which times out still shows it.
exec 3>&1
skips=$("${@:2}" 2>&1 3>&- | while IFS= read -r line || [[ $line ]]; do
  printf '%s\n' "$line" >&3
  [[ $line != "  skip "* ]] || echo "$line"
done)
status=$?

if ((status != 0)); then
  # CTest would take a test's own status of 77 for a skip.
  exit $((status == 77 ? 1 : status))
elif [[ $skips && ${CI:-} == true && -d $1 ]]; then
  echo "Nothing may be skipped in CI while $1 is present."
  exit 1
elif [[ $skips ]]; then
  exit 77
fi

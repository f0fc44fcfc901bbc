-- Prints the list of a source folder and its build, for scripts/list_release.sh.
io.write(dofile "tests/package/release/interface.lua"(...):text())

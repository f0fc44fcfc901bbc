# shellcheck shell=bash disable=SC2154 # common.sh sets ports
# Starts a Wine of the build's own, which ends with the script. Source it after common.sh.

# Debian's Wine has no preloader, so a rare start finds its fixed addresses taken by the heap. It then
# ends with status 1, and says why only if WINEDEBUG lets it.
export WINEPREFIX=$ports/wine WINEDEBUG=-all LC_ALL=C.UTF-8
# Wine must not offer to download Mono and Gecko, or add to this machine's menus. No test needs
# its device drivers, which keep a core busy.
export WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe=;winedevice.exe='

# Wine's own programs outlive the one that started them, and would hold that one's output open.
start_wine() {
  mkdir -p "$WINEPREFIX"
  wineserver --persistent
  wine wineboot --init >"$WINEPREFIX/boot.log" 2>&1
}

stop_wine() {
  wineserver --kill || true
  wineserver --wait
}

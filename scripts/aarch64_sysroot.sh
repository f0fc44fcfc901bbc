#!/usr/bin/env bash
# Unpacks Debian's arm64 libraries into a folder. The system's own apt and dpkg are left as they are.
# usage: aarch64_sysroot.sh FOLDER
set -euo pipefail
sysroot=$1 state=$1.apt
[[ -d $sysroot ]] && exit
read -ra packages <<<"$(sed -n 's/^arm64 //p' "$(dirname "${BASH_SOURCE[0]}")/packages.txt" | xargs)"

mkdir -p "$state"/{lists/partial,cache,debs}
: >"$state/status"
apt=(apt-get -qq -o "Dir::State=$state" -o "Dir::State::status=$state/status"
  -o "Dir::Cache=$state/cache" -o APT::Architecture=arm64 -o APT::Architectures=arm64
  -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
cd "$state/debs"
"${apt[@]}" download "${packages[@]}"
for package in *.deb; do
  dpkg -x "$package" "$state/unpacked"
done
# Debian's links are absolute where they cross from /usr/lib to /lib.
find "$state/unpacked" -type l -lname '/*' -print0 | while IFS= read -rd '' link; do
  ln -sfr "$state/unpacked$(readlink "$link")" "$link"
done
mv "$state/unpacked" "$sysroot"

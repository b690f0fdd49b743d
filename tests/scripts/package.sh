#!/usr/bin/env bash
# Builds a fresh clone, installs it into a prefix and packs the .deb; then deletes the source and
# build trees, and runs the main job from each in an empty folder. Needs dpkg-dev and file.
set -euo pipefail

project=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

git clone --quiet "file://$project" source
cmake -S source -B build -G Ninja
cmake --build build
cmake --install build --prefix prefix
cpack --config build/CPackConfig.cmake -B package
rm -rf source build

dpkg-deb --field package/e2lab_*.deb Depends | grep libhdf5
dpkg-deb --extract package/e2lab_*.deb unpacked
for program in prefix/bin/e2lab unpacked/usr/bin/e2lab; do
  cd "$(mktemp -d -p "$work")"
  "../$program" grid repair-study -q -o study.h5
  "../$program" report study.h5 --html study.html
  [[ $("../$program" export study.h5 | wc -l) == 600 ]]
done
echo "Both installed programs ran the repair study."

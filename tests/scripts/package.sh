#!/usr/bin/env bash
# Builds a fresh clone, installs it into a prefix and packs the .deb, and installs the Python package
# from a wheel and from a git URL. Then it deletes the source and build trees, and runs the main job
# from each in an empty folder. Needs dpkg-dev, file, python3-pip and python3-wheel.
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
pip=(/usr/bin/python3 -m pip --quiet)
offline=(--no-deps --no-index --no-build-isolation)
"${pip[@]}" wheel "${offline[@]}" source/batch/python
"${pip[@]}" install "${offline[@]}" --target from-wheel e2lab-*.whl
"${pip[@]}" install "${offline[@]}" --target from-git "git+file://$work/source#subdirectory=batch/python"
rm -rf source build

dpkg-deb --field package/e2lab_*.deb Depends | grep libhdf5
dpkg-deb --extract package/e2lab_*.deb unpacked
for program in prefix/bin/e2lab unpacked/usr/bin/e2lab; do
  cd "$(mktemp -d -p "$work")"
  "../$program" grid repair-study -q -o study.h5
  "../$program" report study.h5 --html study.html
  [[ $("../$program" export study.h5 | wc -l) == 600 ]]
done
for package in unpacked/usr/lib/python3/dist-packages from-wheel from-git; do
  PATH=$work/unpacked/usr/bin:$PATH PYTHONPATH=$work/$package /usr/bin/python3 -c "
import e2lab
e2lab.grid('example', iterations=1000, quiet=True, output='example.h5')
e2lab.plot_scores(e2lab.load('example.h5')).figure.savefig('example.png')"
  rm example.h5 example.png
done
echo "Each installed program and package ran its study."

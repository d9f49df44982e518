# Imports and checks the built-in releases. Sourced by ./run, after setup.sh.
# shellcheck shell=bash disable=SC2154

releases=$root/catalog/data/releases

builtin_versions() {
  sed -n 's/^imported_from: "\(.*\)"$/\1/p' "$releases"/*.txtpb | sort --version-sort
}

# Prints the include directory of a version, such as 2.5.1, having fetched it from conda-forge.
headers_of() {
  local prefix=$root/build/pytorch/$1 package=libtorch=$1=cpu_mkl*
  case $1 in 1.* | 2.0.*) package=pytorch=$1=cpu* ;; esac # These have no libtorch package.
  install_conda "$prefix" --no-deps "$package" || return
  dirname "$(find "$prefix" -type d -path '*/include/c10' -print -quit)"
}

import_release() {
  local headers
  headers=$(headers_of "$1")
  "$root/build/bin/torchenum-import" --include "$headers" --release "${1%.*}" >"$root/build/imported"
  mv "$root/build/imported" "$releases/${1%.*}.txtpb"
}

check_release() {
  local headers
  headers=$(headers_of "$1")
  "$root/catalog/import/confirm.sh" "$headers" "$releases/${1%.*}.txtpb"
}

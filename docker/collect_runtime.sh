#!/usr/bin/env bash
# collect_runtime.sh ROOT PROGRAM...: makes ROOT a file system that holds the programs and the
# shared libraries that they load, stripped, and nothing else that runs.
set -euo pipefail
root=$1
shift

install -D --strip --target-directory="$root/usr/bin" "$@"
ldd "$@" | awk '/\(0x/ { print ($2 == "=>" ? $3 : $1) }' | grep '^/' | sort -u |
  while read -r library; do
    install -D --strip "$library" "$root$(realpath --no-symlinks "$library")"
  done

# What `torchenum --tls` trusts.
install -D --mode=644 "$CONDA_PREFIX/ssl/cacert.pem" "$root/etc/ssl/certs/ca-certificates.crt"

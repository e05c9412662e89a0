#!/bin/sh
# Writes the C source that builds data files into the core (core/util/data.h).
set -eu
echo '#include "core/util/data.h"'
echo 'const DataFile data_files[] = {'
for file in "$@"; do
  name=${file#data/}
  echo "{\"${name%.json}\", (const char *)(const unsigned char[]){"
  sed 's/^ *//; s/^\("[^"\\]*":\) /\1/' "$file" | tr -d '\n' | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
  echo '0}},'
done
echo '{0}};'

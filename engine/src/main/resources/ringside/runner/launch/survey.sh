#!/bin/sh
# Checks that this host has the runner's files, and then has Java describe it. A fault is a line
# for the runner and no exit code, which would stop the other hosts before they tell theirs.
# Arguments: JAR CHECKSUM FILE... -- COMMAND...

tell() { echo "@ringside-host ${OMPI_COMM_WORLD_RANK:-$SLURM_PROCID} $*"; }

tell reached
jar=$1 checksum=$2 complete=true
shift 2
if [ -r "$jar" ] && [ "$(cksum <"$jar")" != "$checksum" ]; then
  tell differs "$jar"
  complete=false
fi
while [ "$1" != -- ]; do
  if [ ! -r "$1" ] || [ ! -s "$1" ]; then
    tell lacks "$1"
    complete=false
  fi
  shift
done
shift
if $complete; then
  "$@" || tell fails "$1"
fi

#!/bin/sh
# Runs a launcher with this standard input. When the input ends, as it does if the runner is killed,
# the launcher gets one SIGTERM: it cleans up after one, but not after two.
# Arguments: here|elsewhere LAUNCHER ARGUMENT...

# One folder gathers whatever a killed launcher leaves.
scratch=$(mktemp -d /dev/shm/ringside.XXXXXX 2>/dev/null || mktemp -d) || exit
mkfifo "$scratch/input" || exit
if [ "$1" = here ]; then
  export TMPDIR="$scratch"
  export OMPI_MCA_btl_vader_backing_directory="${OMPI_MCA_btl_vader_backing_directory:-$scratch}"
elif [ -z "$SLURM_JOB_ID" ]; then
  # Other hosts lack the folder. mpirun would pass on the second variable, and Slurm both.
  export TMPDIR="$scratch"
fi
shift

exec 3<&0
"$@" <"$scratch/input" 3<&- &
launcher=$!
trap '' HUP INT PIPE TERM
{
  cat >"$scratch/input"
  kill -TERM "$launcher"
  for _ in $(seq 100); do sleep 0.05; done
  kill -KILL "$launcher"
} <&3 >/dev/null 2>&1 &
feeder=$!

wait "$launcher" 2>/dev/null
status=$?
kill -KILL "$feeder" 2>/dev/null
rm -rf "$scratch"
exit "$status"

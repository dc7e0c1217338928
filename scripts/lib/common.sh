# shellcheck shell=bash
# What every script shares: folders, messages, and a scratch folder that goes at exit.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}/ringside
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

say() { printf '==> %s\n' "$*" >&2; }

warn() { printf 'Warning: %s\n' "$*" >&2; }

# Exit 3, as in Ringside itself: this machine could not do it.
die() {
  printf '%s\n' "$*" >&2
  exit 3
}

have() { command -v "$1" >/dev/null; }

# Runs a command, and shows its last lines only if it fails.
quietly() {
  "$@" >"$scratch/log" 2>&1 </dev/null && return
  tail -n 15 "$scratch/log" >&2
  return 1
}

# shellcheck source=scripts/lib/packages.sh
source "$root/scripts/lib/packages.sh"
# shellcheck source=scripts/lib/java.sh
source "$root/scripts/lib/java.sh"
# shellcheck source=scripts/lib/openmpi.sh
source "$root/scripts/lib/openmpi.sh"
# shellcheck source=scripts/lib/gpu.sh
source "$root/scripts/lib/gpu.sh"

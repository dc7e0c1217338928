# shellcheck shell=bash disable=SC2154 # common.sh sets the folders.
# Open MPI, and the mpi.jar that its packaged builds leave out.

# Sets mpirun and openmpi_version.
find_openmpi() {
  mpirun=$(type -P mpirun) &&
    [[ $("$mpirun" --version 2>&1) =~ \((Open\ MPI|OpenRTE)\)\ ([0-9][0-9a-z.]*) ]] &&
    openmpi_version=${BASH_REMATCH[2]}
}

ensure_openmpi() {
  find_openmpi && return
  say "No Open MPI was found. On a cluster, 'module load openmpi' may spare you the next step."
  apt_install openmpi-bin libopenmpi-dev ||
    die "Ringside needs Open MPI's mpirun on PATH. Install or load it, and run this again."
  find_openmpi ||
    die "${mpirun:-mpirun} is not Open MPI's. Put that one first on PATH, or choose it with: sudo update-alternatives --config mpirun"
}

# Needs ensure_jdk and ensure_openmpi. The classes must match the installed libmpi_java, so they
# come from that very package's source.
ensure_mpi_jar() {
  local jar=$data/openmpi-$openmpi_version/mpi.jar program
  program=$(readlink -f "$mpirun")
  [[ -f $jar ]] && return
  compgen -G "${program%/bin/*}/lib*/mpi.jar" >/dev/null && return
  if [[ $(dpkg-query -S "$program" 2>/dev/null) != openmpi-bin:* ]]; then
    warn "$mpirun has no mpi.jar, and is not from apt. Configure it with --enable-mpi-java to get one."
    return 1
  fi
  say "Building Open MPI's Java bindings from its source package into $jar"
  build_mpi_jar "$jar"
}

build_mpi_jar() {
  local jar=$1 work=$scratch/openmpi packaged
  packaged=$(dpkg-query -W -f '${source:Version}' openmpi-bin)
  if apt_is_free; then
    # The first holds the name libmpi_java.so, which the classes load; the second unpacks the source.
    apt_install libopenmpi-dev xz-utils || return
  fi
  # An older revision may be gone from the archive. The name of the upstream archive shows whether
  # the current one has the same version.
  apt_fetch_source "$work" "openmpi=$packaged" openmpi &&
    quietly tar -xf "$work/openmpi_$openmpi_version".orig.tar.*[z2] -C "$work" \
      --wildcards '*/ompi/mpi/java/java/*.java' &&
    quietly "$JAVA_HOME/bin/javac" --release "$java_release" -encoding UTF-8 -d "$work/classes" \
      "$work"/*/ompi/mpi/java/java/*.java &&
    mkdir -p "${jar%/*}" &&
    quietly "$JAVA_HOME/bin/jar" --create --file "$jar.$$" -C "$work/classes" . &&
    mv "$jar.$$" "$jar"
}

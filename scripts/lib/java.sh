# shellcheck shell=bash disable=SC2154 # common.sh sets the folders.
# The JDK and Maven: found where they are, else installed, without root if need be.

java_release=25
maven_version=3.10.3
maven_sha512=7d3df2acfb4fd2a6e0e2bd19509e336484cc7c205e6c26bdba4cf5656a6513ee64d97e8de0350eb484b8e905c9b4b0058b9a14086293fed788599b593a3c16ff

is_new_jdk() {
  local release
  [[ -x $1/bin/java && -x $1/bin/javac && -r $1/release ]] || return
  release=$(sed -nE 's/^JAVA_VERSION="([0-9]+).*/\1/p' "$1/release")
  ((${release:-0} >= java_release))
}

# Sets JAVA_HOME. The jar looks in the same places (NewerJava.java), so it finds this JDK too.
find_jdk() {
  local homes=("${JAVA_HOME:-}" "$data/jdk") java home
  while read -r java; do
    java=$(readlink -f "$java")
    homes+=("${java%/bin/java}")
  done < <(type -aP java)
  homes+=(/usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/* "$HOME"/.jdks/*
    "${CONDA_PREFIX:-}/lib/jvm" "${SDKMAN_DIR:-$HOME/.sdkman}"/candidates/java/*)
  for home in "${homes[@]}"; do
    if [[ -n $home ]] && is_new_jdk "$home"; then
      export JAVA_HOME=$home
      return
    fi
  done
  return 1
}

jdk_from_apt() {
  local package=openjdk-$java_release-jdk-headless
  apt_is_free && apt_offers "$package" && apt_install "$package"
}

jdk_from_conda() {
  conda_install "$data/jdk-conda" "openjdk=$java_release" &&
    rm -rf "$data/jdk" && ln -s jdk-conda/lib/jvm "$data/jdk"
}

jdk_from_adoptium() {
  local machine latest url sum
  machine=$(uname -m)
  latest=binary/latest/$java_release/ga/linux/${machine/x86_64/x64}/jdk/hotspot/normal/eclipse
  ensure_curl &&
    url=$(fetch --output /dev/null --write-out '%{redirect_url}' "https://api.adoptium.net/v3/$latest") &&
    sum=$(fetch --location "$url.sha256.txt") &&
    unpack_download "$data/jdk" "$url" sha256 "${sum%% *}"
}

ensure_jdk() {
  local route
  find_jdk && return
  say "No JDK $java_release or later was found."
  for route in jdk_from_apt jdk_from_conda jdk_from_adoptium; do
    "$route" && find_jdk && return
  done
  die "Could not install a JDK $java_release. Unpack one anywhere, set JAVA_HOME to it, and run this again."
}

# Sets mvn to a Maven that is 3.10 or later and starts on our JDK.
find_maven() {
  for mvn in "$(type -P mvn)" "$data/maven/bin/mvn"; do
    [[ -x $mvn && $("$mvn" -B --version 2>/dev/null) =~ Apache\ Maven\ (3\.[1-9][0-9]|[4-9]) ]] &&
      return
  done
  return 1
}

# apt and conda-forge have only older releases.
maven_from_apache() {
  local archive=maven-3/$maven_version/binaries/apache-maven-$maven_version-bin.tar.gz
  ensure_curl &&
    unpack_download "$data/maven" "https://archive.apache.org/dist/maven/$archive" sha512 "$maven_sha512"
}

ensure_maven() {
  find_maven && return
  say "No Maven 3.10 or later was found."
  maven_from_apache && find_maven && return
  die "Could not install Maven. Unpack 3.10 or later anywhere, put its bin folder on PATH, and run this again."
}

# Needs ensure_jdk and ensure_maven.
maven() { (cd "$root" && "$mvn" --batch-mode --no-transfer-progress "$@"); }

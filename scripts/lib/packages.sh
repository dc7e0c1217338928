# shellcheck shell=bash disable=SC2154 # common.sh sets the folders.
# Three ways to get software: apt, conda-forge, and a maker's own archive.

# True where apt can install without asking for a password.
apt_is_free() {
  have apt-get && { ((EUID == 0)) || sudo -n true 2>/dev/null; }
}

apt_as_root() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  quietly "${apt[@]}" "$@"
}

apt_refresh() {
  [[ ! -e $scratch/apt-refreshed ]] || return 0
  touch "$scratch/apt-refreshed"
  # One broken source fails the update, though the others may hold all that we need.
  apt_as_root update || warn "apt could not read all of its sources."
}

apt_offers() {
  apt_refresh
  [[ -n $(apt-cache madison "$1" 2>/dev/null) ]]
}

# Installs those of the packages that are missing.
apt_install() {
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if have apt-get && { ((EUID == 0)) || have sudo; }; then
    say "Installing with apt: ${missing[*]}"
    apt_refresh
    apt_as_root install -y --no-install-recommends "${missing[@]}" && return
  fi
  warn "could not install packages. On Debian or Ubuntu, as root: apt-get install ${missing[*]}"
  return 1
}

# apt_unpack PACKAGE FOLDER: its files alone, with nothing installed or started.
apt_unpack() {
  have apt-get && apt_refresh && (cd "$scratch" && quietly apt-get download "$1") &&
    dpkg-deb --extract "$scratch/$1"_*.deb "$2"
}

# apt_fetch_source FOLDER PACKAGE...: the upstream archive of the first that is served.
# Lists and state are private, so this needs no root and leaves the machine's apt as it is.
apt_fetch_source() {
  local folder=$1 file package
  shift
  mkdir -p "$folder"/{sources,lists/partial,cache/archives/partial}
  for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    [[ -r $file ]] || continue
    sed -E '/^deb-src\s/d; s/^deb\s/deb-src /; s/^Types:.*/Types: deb-src/' "$file" \
      >"$folder/sources/${file##*/}"
  done
  cat >"$folder/apt.conf" <<END
Dir::Etc::SourceList "/dev/null";
Dir::Etc::SourceParts "$folder/sources";
Dir::State::Lists "$folder/lists";
Dir::Cache "$folder/cache";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
END
  # Third parties often serve no sources; what counts is whether the package comes.
  apt-get -c "$folder/apt.conf" update >/dev/null 2>&1 || true
  for package; do
    (cd "$folder" && quietly apt-get -c apt.conf source --download-only "$package") && return
  done
  return 1
}

# conda_install PREFIX ARGUMENT...: fails where there is no conda client.
conda_install() {
  local prefix=$1 client
  shift
  for client in micromamba mamba conda; do
    have "$client" || continue
    say "Installing from conda-forge into $prefix: ${*: -1}"
    rm -rf "$prefix"
    quietly "$client" create -y -p "$prefix" --override-channels -c conda-forge "$@" && return
    rm -rf "$prefix"
  done
  return 1
}

ensure_curl() {
  have curl || { apt_is_free && apt_install curl ca-certificates; } || {
    warn "curl is missing, so nothing can be downloaded."
    return 1
  }
}

fetch() { curl --fail --silent --show-error --proto =https --connect-timeout 20 --retry 2 "$@"; }

# unpack_download FOLDER URL sha256|sha512 SUM: the archive's top folder becomes FOLDER.
unpack_download() {
  local folder=$1 url=$2 algorithm=$3 expected=$4 archive=$scratch/download.tar.gz actual
  say "Downloading $url into $folder"
  fetch --location --output "$archive" "$url" || return
  actual=$("${algorithm}sum" <"$archive")
  if [[ ${actual%% *} != "$expected" ]]; then
    warn "the download does not match its checksum, so it is not used."
    return 1
  fi
  rm -rf "$folder.part" && mkdir -p "$folder.part" &&
    tar -xzf "$archive" -C "$folder.part" --strip-components 1 --no-same-owner &&
    rm -rf "$folder" && mv "$folder.part" "$folder"
}

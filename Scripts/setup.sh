# shellcheck shell=bash
# Shared by the scripts in this folder, which source it.

root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)

if ! command -v swift >/dev/null; then
  echo "Swift 6.1 or later is needed, and is not on the PATH: see https://www.swift.org/install/" >&2
  exit 1
fi

# espalier needs SQLite, and four libraries for its file formats. The hub needs the rest.
# shellcheck disable=SC2034
build_packages=(libsqlite3-dev libzip-dev zlib1g-dev libyaml-dev libxlsxwriter-dev libcurl4-openssl-dev
  libevent-dev libhttp-parser-dev libsodium-dev libjose-dev libpq-dev)

# shellcheck disable=SC2034
test_packages=(sqlite3 curl zip tmux zsh fish openssl socat postgresql pgbouncer chromium jose
  libreoffice-calc-nogui)

# The example for GTK needs the first, and the rest give it a screen and a pointer.
# shellcheck disable=SC2034
window_packages=(libgtk-4-dev xvfb xdotool fonts-dejavu-core)

# Installs whichever of the named Debian packages are missing.
require_packages() {
  local package missing=() as_root=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so these are taken to be installed: $*" >&2
    return
  fi
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing missing packages: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Builds the named products for release, and prints the folder that holds them.
build_release() {
  local product options=(--package-path "$root" --configuration release --traits "Hub,Readers")
  # With the Swift runtime linked in, a binary starts sooner and needs no toolchain.
  if [[ $(uname) == Linux ]]; then
    # The runtime needs the C++ library, whose loading would take a tenth of a short command's time.
    mkdir -p -- "$root/.build/static"
    ln -sf -- "$(clang -print-file-name=libstdc++.a)" "$root/.build/static"
    options+=(--static-swift-stdlib -Xswiftc -L -Xswiftc "$root/.build/static")
    # No library lies beside it, so each start is spared the search there.
    options+=(--disable-local-rpath)
  fi
  for product in "$@"; do
    echo "Building $product" >&2
    # SwiftPM passes the traits on in the order of their hashes, and compiles everything again if that has changed.
    SWIFT_DETERMINISTIC_HASHING=1 swift build "${options[@]}" --product "$product" >&2 || return
  done
  swift build "${options[@]}" --show-bin-path
}

# What SwiftPM calls this package, which the compiler needs for `package` access.
package_name() {
  basename -- "$root" | tr '[:upper:]' '[:lower:]' | tr -c '[:alnum:]\n' _
}

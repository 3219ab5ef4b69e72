# shellcheck shell=bash
# What the scripts share: installing Debian packages, and building a preset.
root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)

# Installs those of the packages that are missing. With none missing, it needs no network or root.
need() {
    local package missing=() as_root=()
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu; going on as if these were installed: $*" >&2
        return
    fi
    for package; do
        dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed \
            >/dev/null || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if [ "$(id -u)" != 0 ]; then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq
        -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0)
    # One unreachable source fails the update, yet the others may have all that we need.
    "${apt[@]}" update </dev/null >&2 || true
    quietly "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

build_packages=(gcc libc6-dev cmake ninja-build pkg-config libhdf5-dev libopenblas-pthread-dev
    libjansson-dev libpopt-dev libxxhash-dev zlib1g-dev libarchive-dev libcsv-dev
    libunistring-dev)
# shellcheck disable=SC2034 # for the scripts that read this one
test_packages=("${build_packages[@]}" g++ libcmocka-dev python3 python3-numpy python3-h5py)

# Runs a command, and shows what it printed only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) || { echo "$output" >&2 && return 1; }
}

# configure PRESET [CMAKE OPTIONS]
configure() {
    quietly cmake -S "$root" --preset "$@"
}

# shellcheck shell=bash
# What the scripts share. GPCC_BUILD names a build folder other than build/.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${GPCC_BUILD:-$root/build}

say() {
    echo "== $*" >&2
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

# Installs those of these Debian packages that are missing, and says so.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        say "This is not Debian or Ubuntu; assuming that it has the like of: $*"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    ((EUID == 0)) || as_root=(sudo)
    say "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}" >/dev/null
}

# Runs pip from a virtual environment in the build folder, whose programs land in $build/python/bin.
run_pip() {
    if [[ ! -x $build/python/bin/pip ]]; then
        need_packages python3-venv
        python3 -m venv "$build/python"
    fi
    "$build/python/bin/pip" --quiet --disable-pip-version-check "$@"
}

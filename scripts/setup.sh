# Shared by the scripts beside it: installs packages and builds. All its talk goes to stderr.
# shellcheck shell=bash disable=SC2034

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

build_packages=(g++ cmake ninja-build pkgconf ocl-icd-opencl-dev pocl-opencl-icd libcli11-dev
  libfast-float-dev libfmt-dev libhowardhinnant-date-dev libisal-dev libmpfr-dev
  libopenexr-dev libspng-dev libtomlplusplus-dev libxxhash-dev nlohmann-json3-dev
  zlib1g-dev)
viewer_packages=(libsdl2-dev libsdl2-ttf-dev fonts-dejavu-core)
fleet_packages=(libopenmpi-dev openmpi-bin)
python_packages=(python3-dev python3-venv)
test_packages=("${build_packages[@]}" "${viewer_packages[@]}" "${fleet_packages[@]}"
  "${python_packages[@]}" libgtest-dev libgmock-dev 'clang-22?' 'libclang-rt-22-dev?' 'oclgrind?' xdotool xvfb)
# Older clang-tidy also analyses the system's headers, which takes three times as long.
lint_packages=(clang-format clang-tidy-22 libomp-22-dev libquantlib0-dev shellcheck)

venv=$root/build/venv
everything=(-DCLPROOF_{VIEWER,FLEET,PYTHON}"=ON" "-DPython_EXECUTABLE=$venv/bin/python")

apt_has() { [[ $(LC_ALL=C apt-cache policy "$1") == *"Candidate: "[0-9]* ]]; }

# A name that ends in ? is installed only if the release has it.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. If the build fails, install your system's versions of: ${*%\?}"
    return
  fi
  local package missing=() optional=() as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "${package%\?}" 2>/dev/null) == installed* ]]; then
      continue
    elif [[ $package == *\? ]] && ! apt_has "${package%\?}"; then
      optional+=("${package%\?}")
    else
      missing+=("${package%\?}")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    as_root=(sudo)
    if ! command -v sudo >/dev/null; then
      echo "As root, run: apt-get install ${missing[*]}"
      exit 2
    fi
  fi
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  for package in "${optional[@]}"; do
    if apt_has "$package"; then missing+=("$package"); fi
  done
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
} >&2 </dev/null

# The sanitizer runs Clang, and loads its library. Debian's PoCL brings one, and any will do.
install_clang() {
  local clang
  for clang in /usr/lib/llvm-1[4-9]/bin/clang /usr/lib/llvm-[2-9][0-9]/bin/clang; do
    if [[ -x $clang ]]; then return; fi
  done
  command -v clang >/dev/null || install_packages clang
}

# install_requirements FILE, into the project's own environment.
install_requirements() {
  [[ -x $venv/bin/pip ]] || PATH=/usr/bin:$PATH python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check --requirement "$root/$1"
} >&2 </dev/null

# build PRESET [-DOPTION=VALUE...]. Options stay in force for later builds of the preset.
build() (
  local preset=$1
  shift
  cd "$root" && mkdir -p "build/$preset"
  # Both ends of a pipeline may be this script.
  exec 9>"build/$preset/lock" && flock 9
  if (($# > 0)) || [[ ! -f build/$preset/build.ninja ]]; then
    cmake --preset "$preset" --log-level=WARNING "$@"
  fi
  [[ $(ninja -C "build/$preset" -n) == *"no work to do"* ]] ||
    cmake --build --preset "$preset" --parallel "$(nproc)"
) >&2 </dev/null

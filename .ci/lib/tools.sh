# Installs what .ci/targets needs, when it first needs it.

fail() {
  echo "error: $*" >&2
  exit 1
}

update_apt() {
  [[ -n ${apt_updated:-} ]] || apt-get update -qq
  apt_updated=1
}

# need DEBIAN_PACKAGE...
need() {
  local package missing=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  update_apt
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Cargo with the source of the standard library, from which -Zbuild-std builds it for any target.
cross_cargo() {
  local source=lib/rustlib/src/rust/library prefix=$HBSIG_TOOLS/rust path=$PATH
  if [[ -d $(rustc --print sysroot)/$source ]]; then
    :
  elif [[ -d $prefix/$source ]]; then
    path=$prefix/bin:$PATH
  elif command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge \
      rust=1.95.0 rust-src=1.95.0
    path=$prefix/bin:$PATH
  else
    rustup component add rust-src || fail "rust-src must come from rustup or from micromamba"
  fi
  PATH=$path RUSTC_BOOTSTRAP=1 CARGO_TARGET_DIR=$CROSS cargo "$@"
}

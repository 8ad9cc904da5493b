# The program for Windows, under Wine.

# Wine 8 lacks the library from which Rust takes random bytes.
build_random_library() {
  x86_64-w64-mingw32-gcc -shared -x c - -ladvapi32 -o "$1/bcryptprimitives.dll" <<'END'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T len) {
    return SystemFunction036(data, (ULONG)len);
}
END
}

# exits_with STATUS WORDS ARGUMENT...
exits_with() {
  local status=0 said
  said=$(hbsig "${@:3}" 2>&1) || status=$?
  [[ $status == "$1" && $said == *"$2"* ]] || fail "hbsig ${*:3} gave $status: $said"
}

# Wine turns an access list into a mode. It gives the user's rights to the group too, and a file that
# has no list to everybody.
is_private() {
  local open
  open=$(find "$@" -perm /007)
  [[ -z $open ]] || fail "others can read $open"
}

windows_jobs() {
  local readme=$1 signer i

  # The README's commands.
  seq 1000 >app.tar
  eval "$(sed -n '/^```sh$/,/^```$/{/^hbsig /p}' "$readme")"
  is_private release.key
  [[ -n $(find release.pub -perm /007) ]] || fail "the check of modes cannot fail"
  echo more >>app.tar
  exits_with 1 "" verify --pub release.pub app.tar
  export PASSPHRASE=words
  hbsig passwd --key release.key --new-passphrase-env PASSPHRASE
  hbsig passwd --key release.key --passphrase-env PASSPHRASE --no-passphrase
  is_private release.key
  hbsig passwd --key release.key --new-passphrase-env PASSPHRASE
  is_private release.key

  # A list with subfolders, named as Windows names them, is one that Linux can check.
  mkdir -p dist/bin/x64
  echo one >dist/bin/x64/app.exe
  echo two >'dist/read mé.txt'
  hbsig sign --key release.key --passphrase-env PASSPHRASE --list 'dist\SHA256SUMS' dist
  grep -q '  bin/x64/app.exe$' dist/SHA256SUMS
  (cd dist && sha256sum --strict --check SHA256SUMS)
  hbsig verify --pub release.pub --list 'dist\SHA256SUMS' 'dist\bin\x64\app.exe'
  echo three >dist/bin/x64/app.exe
  exits_with 1 app.exe verify --pub release.pub --list 'dist\SHA256SUMS'
  hbsig sign --key release.key --passphrase-env PASSPHRASE --list 'dist\SHA256SUMS' dist
  hbsig verify --pub release.pub --list 'dist\SHA256SUMS' dist

  # A stateful key with its default journal, and two signers that race.
  hbsig keygen --set LMS-SHA256_M32_H10_W4 --out root
  cp root.key.state old.state
  is_private root.key{,.state,.cache} "$WINEPREFIX"/drive_c/users/*/AppData/Local/hbsig
  for signer in a b; do
    for i in {1..40}; do echo "$signer $i" >"$signer-$i.bin"; done
  done
  hbsig sign --key root.key a-*.bin >/dev/null &
  hbsig sign --key root.key b-*.bin >/dev/null
  wait $!
  hbsig verify --pub root.pub [ab]-*.bin >/dev/null
  (($(for i in *.bin.sig; do od -An -j4 -N4 "$i"; done | sort -u | wc -l) == 80)) ||
    fail "an index signed twice"

  # A restored state is refused, and a claim goes on past all that has signed.
  cp old.state root.key.state
  exits_with 2 "hbsig claim" sign --key root.key app.tar
  hbsig claim --key root.key --from 0
  hbsig sign --key root.key --journal named app.tar
  (($(od -An -j4 -N4 --endian=big -tu4 app.tar.sig) == 80)) || fail "the claim lost its place"
  hbsig split --key root.key --count 100 --out spare
  hbsig sign --key spare.key - <app.tar >piped.sig
  hbsig verify --pub root.pub --sig piped.sig app.tar
  is_private named spare.key{,.state}

  # Caches and chains are written again while their keys are in use.
  hbsig keygen --set HSS-SHA256_M24_H5_W2+H5_W2 --out stack
  hbsig keygen --set HBSS-Multi-SHA256-m11 --extendable --out log
  for signer in stack log; do
    [[ $(hbsig sign --key $signer.key a-*.bin 2>&1) != *denied* ]] || fail "$signer cannot be written"
    hbsig verify --pub $signer.pub $([[ $signer != log ]] || echo --chain log.chain) a-*.bin >/dev/null
  done
  exits_with 2 "never overwritten" sign --key root.key app.tar --out spare.key
  [[ -z $(find . -name '.hbsig-*') ]] || fail "a draft was left"
}

step_windows() (
  need wine wine64 gcc-mingw-w64-x86-64
  local triple=x86_64-pc-windows-gnu readme=$PWD/README.md
  cross_cargo build --locked --release -Zbuild-std --target $triple --package hbsig-cli
  built=$CROSS/$triple/release work=$(mktemp -d)
  build_random_library "$built"
  export WINEPREFIX=$work/wine WINEDEBUG=-all LC_ALL=C.UTF-8
  # That server is the one of this prefix alone.
  trap '/usr/lib/wine/wineserver --kill; rm -rf "$work"' EXIT
  hbsig() { /usr/lib/wine/wine64 "$built/hbsig.exe" "$@"; }
  umask 022
  mkdir "$work/job"
  cd "$work/job"
  windows_jobs "$readme"
)

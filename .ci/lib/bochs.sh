# Runs a program as the only process of a Linux on an emulated Ice Lake. QEMU has no AVX-512.

# Unpacks a kernel and a boot loader. Installing them would change how this machine boots.
fetch_boot_files() {
  local boot=$1 kernel package
  [[ ! -f $boot/vmlinuz ]] || return 0
  update_apt
  kernel=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends: linux-image/ { print $2 }')
  rm -rf "$boot"
  mkdir -p "$boot/packages"
  (cd "$boot/packages" && apt-get download -qq "$kernel" isolinux syslinux-common)
  for package in "$boot"/packages/*.deb; do
    dpkg --extract "$package" "$boot/packages"
  done
  cp "$boot"/packages/usr/lib/{ISOLINUX/isolinux.bin,syslinux/modules/bios/ldlinux.c32} "$boot"
  cp "$boot"/packages/boot/vmlinuz-* "$boot/vmlinuz"
  rm -r "$boot/packages"
}

# make_disc DIRECTORY PROGRAM [ARGUMENT]...
make_disc() {
  local work=$1 program=$2 boot=$HBSIG_TOOLS/boot
  fetch_boot_files "$boot"
  mkdir -p "$work"/{root,disc/isolinux}
  cp "$program" "$work/root/init"
  ldd "$program" | grep -o '/[^ ]*' | xargs cp --parents --dereference -t "$work/root"
  (cd "$work/root" && find . | cpio --quiet --create --format newc) >"$work/disc/initrd"
  cp "$boot/vmlinuz" "$work/disc"
  cp "$boot"/{isolinux.bin,ldlinux.c32} "$work/disc/isolinux"
  # Linux does not boot with the cleared features as Bochs emulates them.
  cat >"$work/disc/isolinux/isolinux.cfg" <<END
default linux
label linux
 kernel /vmlinuz
 append initrd=/initrd console=ttyS0,115200 quiet clearcpuid=xsaves,xsavec,pku,fsrm mitigations=off cryptomgr.notests -- ${*:3}
END
  genisoimage -quiet -o "$work/disc.iso" -b isolinux/isolinux.bin -c isolinux/boot.cat \
    -no-emul-boot -boot-load-size 4 -boot-info-table "$work/disc"
}

# in_bochs PROGRAM [ARGUMENT]...
in_bochs() {
  need bochs bochs-term bochsbios vgabios genisoimage cpio bsdutils
  local work=$CROSS/bochs emulator
  rm -rf "$work"
  make_disc "$work" "$@"
  cat >"$work/bochsrc" <<END
megs: 256
cpu: model=corei7_icelake_u, ips=100000000
ata0-master: type=cdrom, path=disc.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial.txt
display_library: term
clock: sync=none
log: bochs.log
speaker: enabled=0
sound: driver=dummy
END
  # Debian's Bochs starts in its debugger, and its display needs a terminal.
  echo continue >"$work/commands"
  touch "$work/serial.txt"
  (cd "$work" && TERM=xterm exec script --quiet screen.txt --command \
    'echo $$ >pid; exec timeout --foreground --signal KILL 900 bochs -q -f bochsrc -rc commands') \
    </dev/null >/dev/null 2>&1 &
  emulator=$!

  # Linux panics when its only process ends, and Bochs runs on.
  while kill -0 "$emulator" 2>/dev/null && ! grep -q 'Kernel Offset' "$work/serial.txt"; do
    sleep 1
  done
  if kill -0 "$emulator" 2>/dev/null; then
    kill -KILL -- "-$(<"$work/pid")"
  fi
  wait "$emulator" || true

  grep -av '^\[' "$work/serial.txt" || true
  if ! grep -aqE '^[1-9][0-9]* passed, 0 failed' "$work/serial.txt"; then
    tail -n 40 "$work"/{serial.txt,bochs.log} >&2
    fail "the program did not pass in Bochs"
  fi
}

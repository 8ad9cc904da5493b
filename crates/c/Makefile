# make install [PREFIX=/usr/local] [DESTDIR=]   builds and installs the library for this host
# make test                                     runs the C tests on an installed copy, under valgrind
# make header                                   writes include/hbsig.h again; needs cbindgen

PREFIX ?= /usr/local
CARGO ?= cargo
CBINDGEN ?= cbindgen
TARGET := $(abspath $(or $(CARGO_TARGET_DIR),../../target))
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' ../../Cargo.toml)
# Releases that share these numbers can replace one another, as for Cargo.
ABI := $(if $(filter 0.%,$(VERSION)),$(basename $(VERSION)),$(basename $(basename $(VERSION))))
ifeq ($(shell uname),Darwin)
SHARED := libhbsig_c.dylib
VERSIONED := libhbsig_c.$(ABI).dylib
export HBSIG_LINK_NAME := -Wl,-install_name,$(PREFIX)/lib/$(VERSIONED)
else
SHARED := libhbsig_c.so
VERSIONED := $(SHARED).$(ABI)
export HBSIG_LINK_NAME := -Wl,-soname,$(VERSIONED)
endif
ROOT := $(DESTDIR)$(PREFIX)

.PHONY: build install test header

build:
	$(CARGO) build --release --package hbsig-c --target-dir $(TARGET) $(CARGO_FLAGS)

install: build
	install -d "$(ROOT)/include" "$(ROOT)/lib/pkgconfig"
	install -m 644 include/hbsig.h "$(ROOT)/include"
	install -m 644 $(TARGET)/release/libhbsig_c.a "$(ROOT)/lib"
	install -m 755 $(TARGET)/release/$(SHARED) "$(ROOT)/lib/$(VERSIONED)"
	ln -sf $(VERSIONED) "$(ROOT)/lib/$(SHARED)"
	sed 's|@PREFIX@|$(PREFIX)|; s|@VERSION@|$(VERSION)|' hbsig.pc.in > "$(ROOT)/lib/pkgconfig/hbsig.pc"

test:
	$(MAKE) install PREFIX=$(TARGET)/c DESTDIR=
	tests/run $(TARGET)/c

header:
	$(CBINDGEN) --quiet --config cbindgen.toml --output include/hbsig.h src/lib.rs

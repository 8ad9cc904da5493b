//! Tells the crate two things for which the compiler has no `cfg`: whether its profile asks for short
//! code, and whether the processor has Thumb-2.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimise_for_size, thumb2)");
    if matches!(var("OPT_LEVEL").as_deref(), Ok("s" | "z")) {
        println!("cargo::rustc-cfg=optimise_for_size");
    }
    let target = var("TARGET").unwrap_or_default();
    if target.starts_with("thumbv7") || target.starts_with("thumbv8m.main") {
        println!("cargo::rustc-cfg=thumb2");
    }
}

//! Gives the shared library the name under which the Makefile installs it.

fn main() {
    println!("cargo::rerun-if-env-changed=HBSIG_LINK_NAME");
    if let Ok(argument) = std::env::var("HBSIG_LINK_NAME") {
        println!("cargo::rustc-link-arg-cdylib={argument}");
    }
}

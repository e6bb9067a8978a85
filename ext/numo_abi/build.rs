//! Compiles the entry points that take a variable number of arguments, which stable Rust cannot define.

fn main() {
    const SOURCE: &str = "src/ndloop/variadic.c";
    println!("cargo::rerun-if-changed={SOURCE}");
    cc::Build::new().file(SOURCE).compile("variadic");

    // Ruby's symbols come from the process that loads the library, which Apple's linker must be told.
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "macos") {
        println!("cargo::rustc-link-arg=-Wl,-undefined,dynamic_lookup");
    }
}

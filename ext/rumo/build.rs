//! Runs the Ruby generator, which turns the tables in `gen/` into the extension's method tables.

use std::env;
use std::error::Error;
use std::fs::File;
use std::path::PathBuf;
use std::process::Command;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=gen");
    println!("cargo::rerun-if-env-changed=RUBY");
    allow_ruby_symbols();
    generate_method_tables()
}

/// Ruby's symbols come from the process that loads the extension, which Apple's linker must be told.
fn allow_ruby_symbols() {
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "macos") {
        println!("cargo::rustc-link-arg=-Wl,-undefined,dynamic_lookup");
    }
}

fn generate_method_tables() -> Result<(), Box<dyn Error>> {
    let ruby = env::var_os("RUBY").unwrap_or_else(|| "ruby".into());
    let output =
        PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo did not set OUT_DIR")?).join("method_tables.rs");
    let status = Command::new(&ruby)
        .arg("gen/method_tables.rb")
        // Under Bundler this would load the bundle, which is not complete until this build is.
        .env_remove("RUBYOPT")
        .stdout(File::create(output)?)
        .status()
        .map_err(|error| format!("cannot run {}: {error}", ruby.display()))?;
    if !status.success() {
        return Err(format!("the generator failed ({status})").into());
    }
    Ok(())
}

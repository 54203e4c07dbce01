fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // The bundler needs the relocations to split the wasm.
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg=--emit-relocs");
    }
}

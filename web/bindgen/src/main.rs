//! `gridrule-bindgen MODULE FOLDER` writes a WebAssembly module's JavaScript bindings.
//!
//! The `wasm-bindgen` command must match its crate's version exactly. As a library, it shares the
//! engine's lock file, and there is nothing to install.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        return Err("usage: gridrule-bindgen MODULE FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("engine").web(true)?.omit_default_module_path(true);
    Ok(bindgen.typescript(true).remove_name_section(true).generate(folder)?)
}

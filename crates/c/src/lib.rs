//! The C API. Its doc comments become those of `include/urlslice.h`.

#![allow(unsafe_code, reason = "every argument is a pointer from C")]
#![allow(
    clippy::missing_safety_doc,
    reason = "the header's opening states the rules for all calls"
)]

mod status;

mod pointers;

mod columns;
mod plan;
mod split;

/// The library's version, such as "0.1.0". The string is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn urlslice_version() -> *const std::ffi::c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_header_is_current() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
        let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
        let builder =
            cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs"));
        let (mut generated, path) = (Vec::new(), folder.join("include/urlslice.h"));
        builder.generate().unwrap().write(&mut generated);
        if std::env::var_os("URLSLICE_WRITE_HEADER").is_some() {
            std::fs::write(&path, &generated).unwrap();
        }
        assert!(std::fs::read(path).unwrap() == generated, "its first lines say how to write it");
    }
}

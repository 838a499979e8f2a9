//! The built pages.

use std::borrow::Cow;

const PAGES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/pages.rs"));

pub fn get(name: &str) -> Option<Cow<'static, [u8]>> {
    // Whoever works on the pages need not link the program after each change.
    if cfg!(debug_assertions)
        && let Some(folder) = std::env::var_os("FUSEE_PAGES")
    {
        return std::fs::read(std::path::Path::new(&folder).join(std::path::Path::new(name).file_name()?))
            .ok()
            .map(Cow::Owned);
    }
    PAGES.iter().find(|(known, _)| *known == name).map(|(_, bytes)| Cow::Borrowed(*bytes))
}

pub fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    }
}

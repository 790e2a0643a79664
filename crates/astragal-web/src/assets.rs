//! The files that pages load, which are built into the program.

use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};

const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const FONT: &str = "font/woff2";

const ASSETS: &[(&str, &str, &[u8])] = &[
    ("table.css", CSS, include_bytes!("../assets/table.css")),
    ("screen.css", CSS, include_bytes!("../assets/screen.css")),
    ("pages.css", CSS, include_bytes!("../assets/pages.css")),
    ("icon.svg", "image/svg+xml", include_bytes!("../assets/icon.svg")),
    ("htmx.js", SCRIPT, include_bytes!("../assets/vendor/htmx.min.js")),
    ("sse.js", SCRIPT, include_bytes!("../assets/vendor/hx-sse.min.js")),
    ("alegreya.woff2", FONT, include_bytes!("../assets/vendor/alegreya.woff2")),
    ("alegreya-sans.woff2", FONT, include_bytes!("../assets/vendor/alegreya-sans.woff2")),
    ("alegreya-sans-bold.woff2", FONT, include_bytes!("../assets/vendor/alegreya-sans-bold.woff2")),
    // What a page fetches to clear a part of itself.
    ("blank", "text/html", b""),
];

pub async fn asset(Path(name): Path<String>) -> Response {
    match ASSETS.iter().find(|(known, ..)| *known == name) {
        Some((_, FONT, bytes)) => ([(CONTENT_TYPE, FONT), (CACHE_CONTROL, "max-age=86400")], *bytes).into_response(),
        Some((_, kind, bytes)) => ([(CONTENT_TYPE, *kind)], *bytes).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

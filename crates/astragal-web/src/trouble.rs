//! Why a request was not served.

use astragal_rules::Fault;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use maud::{Markup, html};

use crate::order::Order;
use crate::syntax::linked;

/// What a handler gives.
pub type Served<T = Markup> = Result<T, Trouble>;

/// The guard dresses it as a page, a fragment or JSON, to suit whoever asked.
#[derive(Clone, Debug)]
pub struct Trouble {
    pub status: StatusCode,
    pub fault: Fault,
}

impl Trouble {
    pub fn new(status: StatusCode, words: impl std::fmt::Display) -> Self {
        Self { status, fault: Fault::new(words) }
    }
}

impl From<Fault> for Trouble {
    fn from(fault: Fault) -> Self {
        Self { status: StatusCode::BAD_REQUEST, fault }
    }
}

impl IntoResponse for Trouble {
    fn into_response(self) -> Response {
        (self.status, axum::Extension(self)).into_response()
    }
}

/// What is wrong with a form that has not been sent yet.
pub fn caveat(fault: &Fault, form: &Order) -> Markup {
    html! { p.hint.caveat { (linked(&fault.to_string(), form)) } }
}

/// Each fault of a form in words, with the line of any file on which it lies.
pub fn complaint(fault: &Fault, form: &Order) -> Markup {
    html! {
        div.fault role="alert" {
            @for fault in fault.all() {
                p.placed[fault.place.is_some()] { (linked(&fault.headline(), form)) }
                @if let Some(snippet) = &fault.snippet {
                    @let part = |range| snippet.line.get(range).unwrap_or_default();
                    pre {
                        (part(0..snippet.marked.start))
                        mark { (part(snippet.marked.clone())) }
                        (part(snippet.marked.end..snippet.line.len()))
                    }
                }
            }
        }
    }
}

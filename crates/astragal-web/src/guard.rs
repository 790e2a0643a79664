//! Who may ask for what, and from where.

use std::fmt;

use axum::Json;
use axum::extract::{Request, State};
use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use maud::html;
use subtle::ConstantTimeEq;

use crate::layout::{brand, document};
use crate::order::Order;
use crate::table::{Table, lock};
use crate::trouble::{Served, Trouble, complaint};

/// In seconds, and the most that a browser allows. A phone that closes its browser keeps its seat.
const COOKIE_LASTS: u32 = 400 * 24 * 60 * 60;

const HEADERS: [(HeaderName, &str); 5] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // With `no-referrer`, a form's `Origin` would be `null`.
    (header::REFERRER_POLICY, "same-origin"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

/// Random text that nobody can guess.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Token(String);

impl Token {
    pub fn new() -> Self {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).expect("the system has randomness to give");
        Self(format!("{:032x}", u128::from_le_bytes(bytes)))
    }

    pub fn is(&self, shown: &str) -> bool {
        self.0.as_bytes().ct_eq(shown.as_bytes()).into()
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// The bearer's token if there is one, and otherwise those in this table's cookies.
fn tokens<'a>(table: &Table, headers: &'a HeaderMap) -> Vec<&'a str> {
    if let Some(credentials) = text(headers, header::AUTHORIZATION) {
        let bearer = credentials.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        return bearer.map(|(_, token)| token.trim()).into_iter().collect();
    }
    let ours = format!("astragal-{}-", table.port);
    let cookies = text(headers, header::COOKIE).unwrap_or_default().split(';');
    cookies.filter_map(|cookie| Some(cookie.trim().strip_prefix(&ours)?.split_once('=')?.1)).collect()
}

/// Stands before every route: refuses what another site sends, and puts trouble into words.
pub async fn gate(State(table): State<Table>, request: Request, next: Next) -> Response {
    let (is_api, is_part) = (request.uri().path().starts_with("/api/"), request.headers().contains_key("hx-request"));
    let mut response = match is_from_here(&table, &request) {
        Ok(()) => next.run(request).await,
        Err(trouble) => trouble.into_response(),
    };
    if let Some(Trouble { status, fault }) = response.extensions_mut().remove() {
        response = if is_api {
            (status, Json(serde_json::json!({ "error": fault.to_string() }))).into_response()
        } else if is_part {
            (status, complaint(&fault, &Order::default())).into_response()
        } else {
            let body = html! { main.porch { h1 { (brand()) } (complaint(&fault, &Order::default())) p { a href="/" { "Back to the table" } } } };
            (status, document("Sorry", None, body)).into_response()
        };
    }
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn is_from_here(table: &Table, request: &Request) -> Served<()> {
    let (headers, refuse) = (request.headers(), |why| Err(Trouble::new(StatusCode::FORBIDDEN, why)));
    let host = text(headers, header::HOST).unwrap_or_default();
    // A site that points its own name at this machine has a matching `Origin`, so the name itself must be ours.
    let name = host.strip_suffix(&format!(":{}", table.port)).unwrap_or(host);
    let is_shared = table.shared_at().is_some_and(|address| name.trim_matches(['[', ']']).parse() == Ok(address));
    if !is_shared && !["127.0.0.1", "localhost"].contains(&name) {
        return refuse("the table does not answer to that name; use the address that it printed");
    }
    let is_foreign = text(headers, header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host));
    let site = text(headers, HeaderName::from_static("sec-fetch-site"));
    if is_foreign || (request.method() != Method::GET && site.is_some_and(|site| site != "same-origin")) {
        return refuse("another site may not use the table");
    }
    Ok(())
}

/// Lets only the game master through.
pub async fn master(State(table): State<Table>, request: Request, next: Next) -> Response {
    let tokens = tokens(&table, request.headers());
    if tokens.iter().any(|token| table.token.is(token)) {
        return next.run(request).await;
    }
    match (tokens.iter().any(|token| table.seat_of(token).is_some()), request.uri().path()) {
        (true, "/") => Redirect::to("/seat").into_response(),
        (true, _) => Trouble::new(StatusCode::FORBIDDEN, "this is for the game master").into_response(),
        _ => Trouble::new(
            StatusCode::UNAUTHORIZED,
            "this needs the link or the token that Astragal printed when it started",
        )
        .into_response(),
    }
}

/// Lets only a player through, and tells the route whose seat they have.
pub async fn player(State(table): State<Table>, mut request: Request, next: Next) -> Served<Response> {
    let seat = tokens(&table, request.headers()).iter().find_map(|token| table.seat_of(token));
    request.extensions_mut().insert(seat.ok_or_else(unseated)?);
    Ok(next.run(request).await)
}

fn unseated() -> Trouble {
    Trouble::new(StatusCode::UNAUTHORIZED, "this link is no longer good; ask the game master for a new one")
}

/// Trades the token in a link for a cookie, so that it stays out of the address bar.
pub async fn enter(State(table): State<Table>, link: Order) -> Served<Response> {
    let shown = link.field("token").unwrap_or_default();
    let is_master = table.token.is(shown) || lock(&table.ticket).take_if(|ticket| ticket.is(shown)).is_some();
    // A cookie for each role, so that the game master can look at a seat and stay the game master.
    let (role, token, home) = match is_master {
        true => ("master", table.token.clone(), "/"),
        false => ("seat", table.seat_of(shown).ok_or_else(unseated)?.token, "/seat"),
    };
    let cookie =
        format!("astragal-{}-{role}={token}; Path=/; HttpOnly; SameSite=Lax; Max-Age={COOKIE_LASTS}", table.port);
    Ok(([(header::SET_COOKIE, cookie)], Redirect::to(home)).into_response())
}

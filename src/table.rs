//! Opens the table.

use std::io::{IsTerminal, Write};

use astragal_campaign::Venue;
use astragal_campaign::grammar::Serve;
use astragal_rules::{Fault, Result};
use astragal_web::{Server, Setup};

use crate::desk::{Desk, campaigns_here};
use crate::page;

pub fn serve(serve: &Serve, mut desk: Desk, json: bool) -> Result<bool> {
    let found = campaigns_here();
    let server = Server::bind(Setup {
        campaign: (desk.is_named() || found.len() == 1).then(|| desk.find()).transpose()?,
        file: desk.release().ok(),
        folder: std::env::current_dir().map_err(Fault::new)?,
        found,
        port: serve.port,
        in_words: |answer| anstream::adapter::strip_str(&page::of(answer)).to_string(),
    })?;
    let shared = serve.share.map(|address| server.share(address)).transpose()?;
    let greeting = if json || !std::io::stdout().is_terminal() {
        serde_json::json!({ "url": server.url(), "token": server.token(), "link": server.link(), "shared": shared })
            .to_string()
    } else {
        let shared = shared.map(|at| format!("It is shared at {at}; the Players page has a code for each seat.\n"));
        format!(
            "The table is at {}\n{}Everything is saved as you go. Ctrl-C closes it.",
            server.link(),
            shared.unwrap_or_default()
        )
    };
    writeln!(std::io::stdout(), "{greeting}").map_err(Fault::new)?;
    if !serve.no_open {
        // With no browser to open, the link has been printed all the same.
        let _ = open::that_detached(server.ticket());
    }
    server.run().map(|()| true)
}

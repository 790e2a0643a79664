//! Opens the table.

use std::io::{IsTerminal, Write};

use astragal_campaign::grammar::Serve;
use astragal_rules::{Fault, Result};
use astragal_web::{Server, Setup};

use crate::desk::Desk;
use crate::page;

pub fn serve(serve: &Serve, desk: Desk, json: bool) -> Result<bool> {
    let server = Server::bind(Setup {
        campaign: desk.has_campaign().then(|| desk.find()).transpose()?,
        port: serve.port.unwrap_or(0),
        in_words: |answer| anstream::adapter::strip_str(&page::of(answer)).to_string(),
    })?;
    let greeting = if json || !std::io::stdout().is_terminal() {
        serde_json::json!({ "url": server.url(), "token": server.token(), "link": server.link() }).to_string()
    } else {
        format!("The table is at {}\nEverything is saved as you go. Ctrl-C closes it.", server.link())
    };
    writeln!(std::io::stdout(), "{greeting}").map_err(Fault::new)?;
    if !serve.no_open {
        // With no browser to open, the link has been printed all the same.
        let _ = open::that_detached(server.link());
    }
    server.run().map(|()| true)
}

//! The command bar.

use astragal_campaign::grammar::Grammar;
use astragal_campaign::view::Vocabulary;
use axum::extract::State;
use maud::{Markup, html};

use crate::form::{Form, outcome};
use crate::order::{GRAMMAR, Order};
use crate::table::Table;
use crate::trouble::{Served, complaint};

const MOST_OFFERED: usize = 40;

fn input(focus: bool) -> Markup {
    html! {
        input #line name="line" list="completions" placeholder="check Orsa dodge" autocapitalize="off" spellcheck="false"
            accesskey="/" autofocus[focus] aria-label="Command" hx-get="/complete" hx-trigger="input, focus"
            hx-target="#completions" hx-sync="replace";
    }
}

pub fn bar() -> Markup {
    let fields = html! { (input(false)) datalist #completions hx-morph-skip {} };
    html! { div #bar.panel { (Form::new("Do", fields).action("/command")) } }
}

/// Whole lines, since a browser puts the one that is chosen in place of all that was typed.
pub async fn complete(State(table): State<Table>, order: Order) -> Served {
    let line = order.as_typed("line").unwrap_or_default();
    let (start, choices) = table.read(Vocabulary::new).await?.complete(&GRAMMAR, line);
    Ok(html! { @for choice in choices.iter().take(MOST_OFFERED) { option value={ (line[..start]) (choice) } {} } })
}

/// Plays the line, and empties the bar unless the line needs mending.
pub async fn command(State(table): State<Table>, order: Order) -> Markup {
    match table.play(order.clone()).await {
        Ok(answer) => html! {
            (outcome(&order, table.show(&answer)))
            hx-partial hx-target="#line" hx-swap="outerHTML" { (input(true)) }
            hx-partial hx-target="#bar .preview" {}
        },
        Err(trouble) => outcome(&order, help(&order).unwrap_or_else(|| complaint(&trouble.fault, &order))),
    }
}

/// The grammar answers a call for help by refusing the line.
fn help(order: &Order) -> Option<Markup> {
    let help = Grammar::default().parse(&order.words().ok()?).err().filter(|refusal| !refusal.use_stderr())?;
    Some(html! { pre.plain tabindex="0" { (help.to_string()) } })
}

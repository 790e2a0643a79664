//! A game master who fills in forms is never told a command or a flag.

use crate::ARLIA;
use crate::common::{Table, between, has};

fn sent(table: &Table, path: &str, words: &[&str]) -> String {
    table.post(path, &words.iter().map(|word| ("word", *word)).collect::<Vec<_>>())
}

/// What is read on a page, without its tags.
fn text(page: &str) -> String {
    between(&format!(">{page}<"), ">", "<").collect()
}

#[test]
fn a_cure_is_named_as_its_form_or_its_field() {
    let table = Table::new("bronze", &[ARLIA, "add Wolf npc=true --group pack"]);
    let cures: [(&[&str], &str); 7] = [
        (&["attack", "Arlia", "Arlia"], "Wound deals damage"),
        (&["fight", "Arlia", "vs", "Wolf"], "Bring on their group first"),
        (&["cast", "Arlia", "heal"], "Learn teaches it"),
        (&["fix-weather"], "“Wind”, “Direction”"),
        (&["wait"], "fill in “How long”"),
        (&["poison", "Arlia", "arsenic", "--pot", "x"], "for “Potency”"),
        (&["buy", "Arlia", "moonbeam"], "“Price” and “Enc”"),
    ];
    for (words, cure) in cures {
        let told = text(&sent(&table, "/play", words));
        has(&told, cure);
        for told in [told, text(&sent(&table, "/preview", words))] {
            assert!(["--", "`", "&lt;"].iter().all(|mark| !told.contains(mark)), "{told}");
        }
    }
    has(&table.post("/command", &[("line", "fix-weather")]), "--wind");
}

#[test]
fn a_field_that_is_named_leads_to_the_whole_form_as_it_was_filled_in() {
    let table = Table::new("bronze", &[ARLIA]);
    let told = sent(&table, "/play", &["buy", "Arlia", "moonbeam"]);
    let page = table.get(&between(&told, "href=\"", "#").next().unwrap().replace("&amp;", "&"));
    let unfolded = between(&page, "id=\"do-buy\"", "More choices").next().unwrap();
    ["value=\"moonbeam\"", "name=\"--price\""].iter().for_each(|part| has(unfolded, part));
}

#[test]
fn no_form_has_syntax_in_its_help() {
    let table = Table::new("bronze", &[ARLIA]);
    let screen = table.get("/");
    for action in between(between(&screen, "Anything else", "</select>").next().unwrap(), "value=\"", "\"") {
        let page = table.get(&format!("/?do={action}"));
        let form = text(between(&page, "id=\"do\"", "</section>").next().unwrap().split_once('>').unwrap().1);
        assert!(!form.contains("--") && !form.contains('`'), "{action}: {form}");
    }
}

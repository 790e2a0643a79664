//! Every key has a meaning, and the manual has them all.

use astragal_rules::load::{Layer, Node, load, packs};
use astragal_rules::schema::{Form, reference};

fn unexplained(path: &str, form: &Form) -> Vec<String> {
    let within = form.next_keys(path).into_iter().flat_map(|(path, key)| {
        let meanings = key.form.choices().iter().map(|(_, meaning)| meaning).chain([&key.meaning]);
        let lacks = meanings.into_iter().any(|meaning| !meaning.ends_with('.'));
        lacks.then(|| path.clone()).into_iter().chain(unexplained(&path, &key.form))
    });
    within.collect()
}

#[test]
fn every_key_and_every_choice_has_a_meaning() {
    let keys = unexplained("", &Form::of_rules());
    assert!(keys.is_empty(), "give these fields, or their variants, a sentence as a doc comment: {keys:?}");
}

fn assert_known(path: &str, node: &Node, form: &Form) {
    node.items().iter().for_each(|item| assert_known(path, item, form.item()));
    for (name, node) in node.entries() {
        let key = form.keys().iter().find(|key| key.name == *name).map(|key| &key.form);
        let inner = if let Form::Rows(row) = form { Some(&**row) } else { key };
        assert_known(&format!("{path}.{name}"), node, inner.unwrap_or_else(|| panic!("{path}.{name} is unknown")));
    }
}

#[test]
fn the_schema_knows_every_key_of_every_pack() {
    let form = Form::of_rules();
    for pack in packs() {
        let layers = ["bronze", pack.name].map(|name| Layer::built_in(name).unwrap());
        assert_known(pack.name, &load(&layers).unwrap().1, &form);
    }
}

#[test]
fn the_manual_has_the_keys_as_they_are() {
    let (page, fresh) = (concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/keys.md"), reference());
    if std::env::var_os("WRITE_KEYS").is_some() {
        std::fs::write(page, &fresh).unwrap();
    }
    let written = std::fs::read_to_string(page).unwrap_or_default();
    assert!(
        written.lines().eq(fresh.lines()),
        "docs/keys.md is stale; write it again with `WRITE_KEYS=1 cargo test -p astragal-rules --test keys`"
    );
}

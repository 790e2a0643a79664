//! `rules show`: values with their meanings.

use astragal_campaign::rulebook::Shown;
use astragal_rules::Result;
use astragal_rules::load::Layer;

fn show(pack: &str, key: &str) -> Result<Shown> {
    Shown::of(Some(key), &[Layer::built_in(pack)?])
}

fn keys(key: &str) -> Vec<String> {
    show("bronze", key).unwrap().values.into_iter().map(|it| it.value.key).collect()
}

#[test]
fn every_value_of_a_core_has_a_meaning() {
    for pack in ["bronze", "heroic", "saga"] {
        let shown = Shown::of(None, &[Layer::built_in(pack).unwrap()]).unwrap();
        assert!(shown.values.iter().all(|it| !it.meaning.is_empty()), "{pack}");
    }
}

#[test]
fn a_key_that_is_not_set_tells_what_it_takes() {
    let shown = show("bronze", "wounds.shock").unwrap();
    assert!(shown.values.is_empty());
    assert_eq!((&*shown.unset[0].key, &*shown.unset[0].takes), ("wounds.shock.minutes", "a formula of `damage`"));
    assert!(show("heroic", "wounds.shock").unwrap().unset.is_empty());
}

#[test]
fn a_key_may_lead_through_every_row_or_into_a_list() {
    assert_eq!(keys("fatigue.levels.NAME.down"), ["fatigue.levels.Prostrated.down"]);
    assert_eq!(keys("wounds.parts.leg.stages[2].at"), ["wounds.parts.leg.stages[2].at"]);
    assert_eq!(keys("wounds.parts.leg.stages.at").len(), 3);
}

#[test]
fn a_key_that_leads_nowhere_is_refused() {
    let refusal = |key| show("bronze", key).unwrap_err().message;
    assert!(refusal("wounds.shok").contains("did you mean \"shock\""));
    assert!(refusal("wounds.kept.pool").contains("no keys under it"));
    assert!(refusal("wounds.kept[1]").contains("no numbered items"));
    assert!(refusal("wounds.parts.leg.stages[0]").contains("from 1 to 3"));
}

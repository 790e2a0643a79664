//! Markers are planted in every secret, and looked for in all that a player is sent.

use astragal_campaign::{Campaign, usual_layers};
use serde_json::json;

use crate::common::{Table, between, has};
use crate::{ARLIA, TAVRA};

const SEED: u64 = 918_273_645_546;

const HOUSE: &str = r#"
[hazards.disease.kinds.Zzrot]
affects = "DEX"
symptoms = "a dry cough"
"#;

/// A foe's figures are large, so that no roll or date is mistaken for one.
const MARKERS: [&str; 9] = ["zz", "venom", "918273645546", "777", "763", "444", "321", "POT", "takes effect"];

struct Player<'a> {
    table: &'a Table,
    token: String,
    sent: String,
}

impl Player<'_> {
    /// Fetches and presses all that they can, and some things that they cannot.
    fn looks(&mut self) {
        let (table, token) = (self.table, &self.token);
        let page = table.get_as(token, "/seat");
        let calls = between(&page.text, "id=\"call-", "\"");
        let mut replies: Vec<_> =
            calls.map(|id| table.post_as(token, "/seat/roll", &[("id", id), ("total", "x")])).collect();
        replies.extend(
            ["/", "/seat/events", "/recap.md", "/api/campaign", "/owed", "/no"].map(|path| table.get_as(token, path)),
        );
        let shop =
            ["/seat/market", "/seat/wares", "/seat/wares?for=z", "/seat/counter?sell=scimitar", "/seat/counter?buy=Z"];
        replies.extend(shop.map(|path| table.get_as(token, path)));
        replies.push(table.post_as(token, "/seat/quote", &[("buy", "broadsword")]));
        let verbs = ["attack", "check", "cast", "aid", "wear", "drop", "buy", "sell"];
        replies.extend(verbs.map(|verb| table.post_as(token, "/seat/act", &[(verb, "Z")])));
        replies.push(page);
        replies.iter().for_each(|reply| self.sent += &format!("{:?}{}", reply.headers, reply.text));
        self.sent += &table.get("/recap.md");
    }

    fn does(&mut self, fields: &[(&str, &str)]) {
        self.sent += &self.table.post_as(&self.token, "/seat/act", fields).text;
        self.looks();
    }

    fn watches(&mut self, lines: &[&str]) {
        for line in lines {
            self.table.say(line);
            self.looks();
        }
    }

    fn has_seen_no_marker(&self) {
        // Stamps and the drawing's coordinates are digits that mean nothing.
        let is_noise = |word: &str| word.len() >= 32 && !word.contains(' ') || word.starts_with("0.");
        let sent: Vec<_> = self.sent.split('"').filter(|word| !is_noise(word)).collect();
        for marker in MARKERS {
            let leak = sent.iter().find(|part| {
                let is_length = part.parse::<u32>().is_ok();
                !is_length && (part.contains(marker) || part.to_lowercase().contains(marker))
            });
            assert!(leak.is_none(), "{marker} in {leak:?}");
        }
        assert!(!self.sent.contains(&self.table.token) && !self.sent.contains(&SEED.to_string()));
    }
}

#[test]
fn no_secret_reaches_a_player() {
    let table = Table::serve(|file| Some(Campaign::create(Some(&file), usual_layers().unwrap(), SEED).unwrap()));
    let (status, answer) = table.api(json!({ "line": "rules use bronze,zz.toml", "files": { "zz.toml": HOUSE } }));
    assert_eq!(status, 200, "{answer}");
    [ARLIA, TAVRA].iter().for_each(|line| drop(table.say(line)));
    let mut player = Player { token: table.seat("Arlia"), table: &table, sent: String::new() };
    player.watches(&[
        "set Arlia notes zz-cursed",
        "add Bandit npc=true hp=777 POW=321 \"Short Spear=444\" \"gear=short spear\" notes=zz-coward --count 2",
        "add Zzlurker npc=true hp=777 --group zzgroup",
        "add Zzspy npc=true Hide=444",
        "check Zzspy hide",
        "carry Zzspy 2 dagger",
        "oppose Arlia scan Zzspy hide",
        "resist Arlia POW \"Bandit 1\"",
        "set Arlia spells.Befuddle 2",
        "cast Arlia befuddle \"Bandit 1\" --dice 5,90",
        "add Zzghost npc=true POW=321 --group zzcrypt",
        "resist Arlia POW Zzghost --ask",
    ]);
    table.finish();
    player.watches(&[
        "sell Zzspy dagger --price \"763 L\"",
        "effect Arlia \"skills -10\" --name zz-curse --for 1min --secret",
        "remind zz-tide --in 1min",
        "remind zz-moon --in 9d",
        "forget zz-moon",
        "fix-weather --wind 321 --in 20d",
        "check Arlia dodge --secret --modifier 404 --note zz-note",
        "wound \"Bandit 1\" 14 --location general --note zz-trap",
        "infect Arlia zzrot --degree mild",
        "poison Arlia \"snake venom\" --pot 2 --onset 2min",
        "wait 3min --ask",
    ]);
    let owed = table.get("/owed");
    has(&owed, "snake venom");
    table.post("/owed/send", &[("id", between(&owed, "debt-", "\"").next().unwrap())]);
    player.looks();
    has(&player.sent, "Roll 1d100");
    table.finish();
    player.watches(&["wait 8d --no-stop", "fight Arlia vs \"Bandit*\""]);
    player.does(&[("attack", "Bandit 1"), ("total", "30")]);
    player.watches(&["fight --auto", "remove \"Bandit*\",Zzspy", "undo", "redo"]);
    player.has_seen_no_marker();
    // They do hear what is theirs to hear.
    ["a dry cough", "Arlia attacks Bandit", "A fight starts"].iter().for_each(|heard| has(&player.sent, heard));
}

#[test]
fn no_secret_comes_of_what_a_player_does() {
    for core in ["bronze", "heroic", "saga"] {
        let table = Table::new(core, &["create Hero", "create Friend", "arrive town"]);
        let mut player = Player { token: table.seat("Hero"), table: &table, sent: String::new() };
        let campaign = Campaign::open(&table.folder.path().join("test.astragal")).unwrap();
        let spells = campaign.rules().magic.spells.names().map(|spell| spell.as_str());
        let spells: Vec<_> = spells.filter(|spell| !MARKERS.contains(&&*spell.to_lowercase())).collect();
        player.watches(&[
            "add Troll npc=true hp=777 STR=321 POW=321 gear=dagger skills.Evade=444 skills.Willpower=444",
            "add Zzspy npc=true hp=777",
            "effect Hero \"skills -10\" --name zz-curse --for 9d --secret",
            "effect Friend helpless --name zz-sleep --for 9d --secret",
            "remind zz-tide --in 1round",
            "wound Friend 2",
        ]);
        player.does(&[("aid", "Friend")]);
        player.does(&[("aid", "Hero")]);
        player.does(&[("buy", "dagger")]);
        player.does(&[("sell", "dagger")]);
        for spell in &spells {
            // Some come only in one size.
            let learn = |points| table.api(json!({ "line": format!("set Hero \"spells.{spell}\" {points}") })).0 == 200;
            assert!((1..=6).any(learn), "{spell}");
            player.sent +=
                &table.post_as(&player.token, "/seat/act", &[("cast", spell), ("at", "Friend"), ("total", "6")]).text;
            table.say("drain Hero -20");
        }
        table.say("fight Hero vs Troll --surprised Troll");
        for spell in &spells {
            let before = table.say("log --last 1");
            player.sent +=
                &table.post_as(&player.token, "/seat/act", &[("cast", spell), ("at", "Troll"), ("total", "6")]).text;
            if table.say("log --last 1") != before {
                table.say("undo");
            }
        }
        player.looks();
        player.has_seen_no_marker();
    }
}

#[test]
fn a_foe_who_creeps_into_a_fight_is_unseen_until_they_strike() {
    let table =
        Table::new("bronze", &[ARLIA, "add Bandit npc=true hp=777", "add Zzlurker npc=true hp=777 DEX=3 gear=dagger"]);
    let mut player = Player { token: table.seat("Arlia"), table: &table, sent: String::new() };
    player.watches(&["fight Arlia vs Bandit", "reinforce Bandit Zzlurker --secret", "act Zzlurker wait", "round"]);
    assert_eq!(table.post_as(&player.token, "/seat/act", &[("attack", "Zzlurker")]).status, 403);
    player.does(&[("attack", "Bandit")]);
    player.has_seen_no_marker();
    player.watches(&["attack Zzlurker Arlia --dice 99", "round"]);
    ["Zzlurker attacks Arlia", "Attack Zzlurker"].iter().for_each(|seen| has(&player.sent, seen));
}

#[test]
fn a_fight_that_is_begun_in_secret_is_unknown_until_a_foe_strikes() {
    let table = Table::new("bronze", &[ARLIA, "add Zzlurker npc=true hp=777 DEX=3 gear=dagger"]);
    let mut player = Player { token: table.seat("Arlia"), table: &table, sent: String::new() };
    player.watches(&["fight Arlia vs Zzlurker --secret", "round", "peace", "undo"]);
    player.has_seen_no_marker();
    assert!(!["In a fight", "Your turn", "the fight", "The fight"].iter().any(|tell| player.sent.contains(tell)));
    player.watches(&["attack Zzlurker Arlia --dice 99", "round"]);
    ["Zzlurker attacks Arlia", "Your turn"].iter().for_each(|seen| has(&player.sent, seen));
}

#[test]
fn what_a_foe_leaves_on_someone_tells_nothing_of_the_foe() {
    let foes = [
        "add Zzmage npc=true POW=321 INT=18 spells.Demoralize=2 \"money=9 L\"",
        "add Zzghost species=spirit npc=true POW=321",
    ];
    let table = Table::new("bronze", &[ARLIA, TAVRA, foes[0], foes[1]]);
    let mut player = Player { token: table.seat("Arlia"), table: &table, sent: String::new() };
    player.watches(&[
        "cast Zzmage demoralize Arlia --dice 10,10",
        "pay Zzmage \"5 L\" --to Arlia",
        "effect Tavra limping --for 1h",
        "spirit-combat Zzghost Arlia",
        "possess Zzghost Arlia",
        "remove Zzghost",
    ]);
    player.has_seen_no_marker();
    assert!(!player.sent.contains("Demoralize 2") && !player.sent.contains("until"));
    let page = table.get_as(&player.token, "/seat").text;
    ["Demoralize", "Arlia gets 5 L.", "Tavra: limping", "possessed by something"].iter().for_each(|it| has(&page, it));
}

#[test]
fn a_secret_effect_is_hidden_though_someone_else_has_it_openly() {
    let table = Table::new("bronze", &[ARLIA, TAVRA, "effect Tavra hexed", "effect Arlia hexed --secret"]);
    let page = table.get_as(&table.seat("Arlia"), "/seat").text;
    assert!(page.contains(">something unseen<") && !page.contains(">hexed<"), "{page}");
}

#[test]
fn a_player_sees_how_they_are_placed_in_a_fight() {
    let table = Table::new("bronze", &[ARLIA, "add wolf", "fight Arlia vs Wolf", "act Arlia drop"]);
    has(&table.get_as(&table.seat("Arlia"), "/seat").text, ">prone<");
}

#[test]
fn an_experience_check_that_is_earned_in_secret_is_not_shown() {
    let table = Table::new("bronze", &[ARLIA, "check Arlia dodge --dice 10 --secret"]);
    let seat = table.seat("Arlia");
    let ticks = || table.get_as(&seat, "/seat").text.matches("marked for experience").count();
    assert_eq!((table.say("show Arlia")["experience_checks"].clone(), ticks()), (json!(["Dodge"]), 0));
    table.say("check Arlia scimitar --dice 30");
    assert_eq!(ticks(), 1);
}

#[test]
fn no_poison_or_disease_of_any_core_is_named_however_it_ends() {
    for core in ["bronze", "heroic", "saga"] {
        let table = Table::new(core, &["create Hero", "create Friend"]);
        let campaign = Campaign::open(&table.folder.path().join("test.astragal")).unwrap();
        let hazards = &campaign.rules().hazards;
        let poisons = hazards.poison.kinds.names().map(|name| ("poison", name, "--pot 60"));
        let ills = poisons.chain(hazards.disease.kinds.names().map(|name| ("infect", name, "--dice 20,95,95,95")));
        let mut player = Player { token: table.seat("Hero"), table: &table, sent: String::new() };
        for (verb, name, how) in ills {
            let endings =
                ["aid Friend Hero", "treat Friend Hero", "antidote Hero @ --pot 5", "wait 2d --no-stop", "cure Hero @"];
            let lines = ["% Hero @ $", "% Hero @", "wait 10min --no-stop", "check Hero CON"].iter().chain(&endings);
            let lines =
                lines.map(|line| line.replace('%', verb).replace('@', &format!("\"{name}\"")).replace('$', how));
            // Not every line suits every ill.
            let played = lines.filter(|line| table.api(json!({ "line": line })).0 == 200);
            let played = played.inspect(|_| player.sent += &table.get_as(&player.token, "/seat").text).count();
            assert!(played > 2, "{name}");
            let sent = std::mem::take(&mut player.sent) + &table.get("/recap.md");
            let leak = sent.split(['<', '\n']).find(|line| line.contains(name.as_str()) || line.contains("POT"));
            assert_eq!(leak, None, "{core}");
            table.say(&format!("undo {played}"));
        }
    }
}

#[test]
fn a_player_is_not_told_how_long_a_poison_will_last() {
    let lines = [ARLIA, "poison Arlia \"sleeping draught\" --pot 99", "wait 5min --no-stop --dice 1"];
    let table = Table::new("bronze", &lines);
    let page = table.get_as(&table.seat("Arlia"), "/seat").text;
    assert!(page.contains("drugged asleep") && !page.contains("until"), "{page}");
}

#[test]
fn a_diagnosis_stays_secret_once_the_rules_have_lost_it() {
    let table = Table::new("bronze", &[ARLIA]);
    table.api(json!({ "line": "rules use bronze,zz.toml", "files": { "zz.toml": HOUSE } }));
    let mut player = Player { token: table.seat("Arlia"), table: &table, sent: String::new() };
    player.watches(&["infect Arlia zzrot --degree mild", "cure Arlia zzrot", "wait 9w --no-stop", "rules use bronze"]);
    player.has_seen_no_marker();
}

#[test]
fn a_seat_that_is_revoked_under_a_new_name_stays_revoked() {
    let table = Table::new("bronze", &[ARLIA]);
    let seat = table.seat("Arlia");
    table.say("set Arlia name Orsolya");
    table.post("/players/revoke", &[("who", "Orsolya")]);
    table.say("undo");
    assert_ne!(table.get_as(&seat, "/seat").status, 200);
}

#[test]
fn no_roll_that_is_sent_names_a_disease() {
    let table = Table::new("bronze", &[ARLIA, "infect Arlia blotches --degree mild", "cure Arlia blotches"]);
    let seat = table.seat("Arlia");
    table.say("rest 3w --ask");
    has(&table.get("/owed"), "convalescence from Blotches");
    assert!(!table.get_as(&seat, "/seat").text.to_lowercase().contains("blotches"));
}

#[test]
fn no_figure_of_a_foe_is_heard_in_any_core() {
    for core in ["bronze", "heroic", "saga"] {
        let table = Table::new(
            core,
            &["create Hero", "add Troll npc=true hp=777 STR=321 gear=dagger skills.Evade=444 skills.Dodge=444"],
        );
        let mut player = Player { token: table.seat("Hero"), table: &table, sent: String::new() };
        player.watches(&["fight Hero vs Troll", "fight --auto"]);
        player.has_seen_no_marker();
        has(&player.sent, "Troll attacks Hero");
    }
}

#[test]
fn a_secret_roll_stays_secret_when_it_is_played_again() {
    let table = Table::new("bronze", &[ARLIA, "wound Arlia 1", "check Arlia dodge --secret --modifier 404"]);
    let mut player = Player { token: table.seat("Arlia"), table: &table, sent: String::new() };
    player.watches(&["amend 2 wound Arlia 2", "amend 3 check Arlia scimitar --modifier 367"]);
    player.has_seen_no_marker();
    has(&player.sent, "Arlia takes 2");
}

#[test]
fn names_and_notes_stay_text() {
    let table = Table::new(
        "bronze",
        &["add \"<i>Al & Co\" CON=10", "wound \"<i>Al & Co\" 1 --note \"<i>hurt\"", "remind <i>x --in 1h"],
    );
    let seat = table.seat("<i>Al & Co");
    let pages =
        ["/", "/?do=check", "/?amend=2", "/journal", "/players", "/complete?line=check+"].map(|path| table.get(path));
    let answers = [
        table.get_as(&seat, "/seat").text,
        table.post("/play", &[("line", "show <i>")]),
        table.post("/play", &[("line", "show <i>no")]),
    ];
    for text in pages.iter().chain(&answers) {
        assert!(text.contains("&lt;i&gt;") && !text.contains("<i>"), "{text}");
    }
}

//! The game master's pages: each over HTTP, and the longer errands in a browser.

mod common;

use common::browser::Browser;
use common::{Table, between, has};

const CORES: [&str; 3] = ["bronze", "heroic", "saga"];
const ORSA: &str = "add Orsa STR=13 CON=13 SIZ=12 DEX=12 INT=12 POW=12 skills.Dodge=60 gear=broadsword money=\"100 L\"";

fn orsa() -> Table {
    Table::new("bronze", &[ORSA])
}

fn words<'a>(words: &[&'a str]) -> Vec<(&'a str, &'a str)> {
    words.iter().map(|word| ("word", *word)).collect()
}

#[test]
fn every_page_and_all_that_it_opens_is_served_in_every_core() {
    let pages = "/sheet /sheet?edit=yes /sheet?who=party /create /fight /foes /market /market/stalls /market?tab=sell \
        /market?tab=purses /market?tab=upkeep /market?tab=ledger /market?tab=list /calendar /lab /lab?tab=odds \
        /lab?tab=sweep /lab?tab=rules";
    for core in CORES {
        let empty = Table::new(core, &[]);
        let busy = Table::new(core, &["create <i>Ann --seed 3", "add wolf", "track weather on", "fight party vs Wolf"]);
        for path in pages.split_whitespace() {
            assert!(path.ends_with("party") || !empty.get(path).is_empty());
            let page = busy.get(path);
            assert!(!page.contains("<i>"), "{path} lets a name be markup");
            let opened: Vec<_> = between(&page, "popovertargetaction=\"show\" hx-get=\"", "\"").collect();
            // Of a long list, such as the market's, a sample will do.
            let step = if path == "/sheet" { 1 } else { opened.len() / 12 + 1 };
            for url in opened.into_iter().step_by(step) {
                assert!(!busy.get(&url.replace("&amp;", "&")).contains("<i>"), "{url} lets a name be markup");
            }
        }
    }
}

#[test]
fn a_sheet_is_written_on_and_explained() {
    let table = orsa();
    let set =
        |key, value| table.post_as(&table.token, "/sheet/set", &[("who", "Orsa"), ("key", key), ("value", value)]);
    set("skills.Dodge", "75");
    set("notes", "--owes the ferryman");
    assert_eq!(table.say("show Orsa")["notes"], "--owes the ferryman");
    has(&table.get("/sheet?who=Orsa&edit=yes"), "value=\"75\"");
    has(&table.get("/sheet/why?who=Orsa&of=skills.Dodge"), "<b>75</b>");
    set("notes", "");
    assert_eq!(table.say("show Orsa")["notes"], "");
    assert_eq!(set("characteristics.STR", "lots").status, 400);
    has(&table.get("/sheet/file?who=Orsa&as=toml"), "STR = 13");
    assert_eq!(set("name", "Orsa Red").headers["hx-redirect"], "/sheet?who=Orsa+Red&edit=yes");
}

#[test]
fn the_tracker_offers_what_is_open_and_tells_who_may_win() {
    let table = Table::new("bronze", &[ORSA, "add wolf --average"]);
    has(&table.post("/fight/odds", &words(&["fight", "vs"])), "Tick someone on each side");
    table.say("fight Orsa vs Wolf --range 200m");
    let far = table.get("/fight/turn?who=Orsa");
    assert!(far.contains(">Close<") && !far.contains(">Attack<"), "{far}");
    table.say("peace");
    table.say("fight Orsa vs Wolf");
    has(&table.get("/fight/turn?who=Orsa&dice=own"), "value=\"--ask\"");
    has(&table.get("/fight"), ">Attack<");
    has(&table.post("/fight/blow", &words(&["attack", "Orsa", "Wolf", "--ask"])), "fumble");
    let rough = table.post("/fight/rough", &[]);
    ["100 trials, within", "hx-post=\"/fight/odds\""].iter().for_each(|part| has(&rough, part));
    table.say("set Wolf status dead");
    has(&table.post("/fight/odds", &[]), "first side wins <b>100%</b>");
}

#[test]
fn a_backup_is_made_and_gone_back_to_by_its_number_alone() {
    let table = Table::new("bronze", &[ORSA]);
    let [made, again] = [(); 2].map(|()| table.post("/backups", &[("stamp", "one")]));
    let number = common::between(&made, "backup ", " is a copy").next().unwrap();
    has(&again, &format!("backup {number} is a copy"));
    has(&table.get("/backups"), &format!("Backup {number}"));
    let seat = table.seat("Orsa");
    table.say("remove Orsa");
    let file = table.folder.path().join("test.astragal");
    has(&table.post("/backups", &[("number", file.to_str().unwrap())]), "no such backup");
    assert_eq!(table.api(serde_json::json!({ "line": "backup now --out x" })).0, 400);
    has(&table.post("/backups", &[("number", number)]), "Restored");
    table.say("wound Orsa 1");
    assert_eq!(table.get_as(&seat, "/seat").status, 401);
}

#[test]
fn a_paste_is_shown_before_anyone_is_added() {
    let table = orsa();
    let read = |paste| table.post("/foes/read", &[("word", "add"), ("word", "-"), ("text:-", paste)]);
    has(&read(" "), "appears here");
    let preview = read("Bandit\nHP 11, armour 2\nSpear 45%, damage 1D8+1\nDodge 30%");
    has(&preview, "<dd>11</dd>");
    has(&preview, "1d8+1");
    has(&table.post("/foes/read", &[("word", "add"), ("word", "wolf"), ("species", "wolf")]), "an average one");
    assert_eq!(table.say("show")["characters"].as_array().unwrap().len(), 1);
}

#[test]
fn a_price_has_its_reasons_even_when_it_cannot_be_paid() {
    let table = Table::new("bronze", &[ORSA, "arrive city --in prax"]);
    let deal = [("word", "buy"), ("word", "Orsa"), ("word", "broadsword"), ("--quality", "fine")];
    let quote = table.post("/market/quote", &deal);
    has(&quote, "60 L, x2 metal in Prax, x2 fine = 240 L");
    has(&quote, "class=\"fault\"");
    has(&table.get("/market/stalls?for=broads"), "120 L");

    table.say("pay Orsa \"7 L\" --for tolls");
    has(&table.get("/market?tab=ledger&who=Orsa"), "93 L");
    has(&table.get("/market/ledger.csv"), "tolls");
    table.post("/market/list", &[("text:-", "item,price\nglass bead,3 L\nreed pipe,5 L")]);
    has(&table.get("/market/stalls?for=bead"), "3 L");
}

#[test]
fn the_budget_runs_and_a_breach_may_be_allowed() {
    let table = Table::new("saga", &[]);
    let form =
        [("seed", "5"), ("name=", "Tavra"), ("backgrounds.culture=", "Nomadic"), ("points.culture.Endurance=", "20")];
    let draft = table.post("/create/draft", &form);
    has(&draft, "<b>80</b> of 100 left");
    has(&draft, "may have at most 15");
    has(&table.post("/create", &form), "may have at most 15");
    let quick = table.post("/create/draft", &[&form[..], &[("quick=", "yes")]].concat());
    assert!(!quick.contains("class=\"fault\""), "{quick}");

    let allowed = [&form[..], &[("waive=", "cap")]].concat();
    let shown = table.post("/create/draft", &allowed);
    table.post("/create", &allowed);
    for (name, score) in table.say("show Tavra")["characteristics"].as_object().unwrap() {
        has(&shown, &format!("{name} <b>{score}</b>"));
    }
    // Points go with the culture that they were spent in.
    let moved = table.post("/create/draft", &[&form[..], &[("shown.backgrounds.culture", "Civilised")]].concat());
    assert!(!moved.contains("may have at most 15"));
}

#[test]
fn whoever_the_lots_draw_can_be_made() {
    for core in CORES {
        let table = Table::new(core, &[]);
        for seed in (0..12).map(|seed| seed.to_string()) {
            let reply = table.post_as(&table.token, "/create", &[("seed", &seed), ("name=", &format!("Lot {seed}"))]);
            assert!(reply.headers.contains_key("hx-redirect"), "{core}, seed {seed}: {}", reply.text);
        }
    }
}

#[test]
fn the_laboratory_charts_dice_and_sweeps() {
    let table = orsa();
    // 27 of the 216 ways give 10, and 135 give at least that.
    let dice = table.post("/lab/run", &words(&["roll", "3d6"]));
    has(&dice, "12.50%");
    has(&dice, "62.50%");
    let sweep = [
        ("purpose", "sweep"),
        ("vary", "Orsa.CON"),
        ("values", "8 to 12"),
        ("goal", "success"),
        ("test", ">"),
        ("target", "52"),
    ];
    let chart = table.post("/lab/run", &[&words(&["check", "Orsa", "CONx5"])[..], &sweep].concat());
    has(&chart, "is first met at Orsa.CON = 11");
    has(&chart, "<title>10: 50.00%</title>");
}

#[test]
fn a_house_rule_is_checked_compared_and_taken_up() {
    let table = orsa();
    let editor = |text| [("file", "house.toml"), ("text:house.toml", text)];
    let faulty = table.post("/lab/check", &editor("\n[characters]\nhit_points = \"CON + SIZE_\"\n"));
    has(&faulty, "house.toml:3");
    has(&faulty, "<div class=\"faulty\">3</div>");

    let sturdy = editor("[characters]\nhit_points = \"CON + SIZ\"\n");
    has(&table.post("/lab/check", &sturdy), "characters.hit_points");
    let question = [&words(&["fall", "Orsa", "6m"])[..], &sturdy, &[("purpose", "compare")]].concat();
    has(&table.post("/lab/run", &question), "After: bronze,house.toml");
    table.post("/lab/use", &sturdy);
    assert_eq!(table.say("show Orsa")["max_hp"], 13 + 12);
    has(&table.get("/lab?tab=rules"), "hit_points = &quot;CON + SIZ&quot;");
}

#[test]
fn the_calendar_keeps_to_its_own_week() {
    let table = Table::new("bronze", &["remind Fair --in 3d", "fix-weather --temperature 41 --in 2d"]);
    let page = table.get("/calendar");
    assert_eq!(page.matches("<th scope=\"col\"").count(), 7);
    assert_eq!(page.matches("/calendar/day?").count(), 56);
    has(&page, "41°");
    has(&page, "Fair");
    assert_eq!(table.get_as(&table.token, "/calendar?day=-1").status, 400);
}

#[test]
fn a_character_is_made_in_each_core_in_a_browser() {
    let mut open = None::<Browser>;
    for core in CORES {
        let table = Table::new(core, &[]);
        let Some(browser) = open.take().inspect(|it| it.go(&table.link)).or_else(|| Browser::open(&table.link)) else {
            return;
        };
        browser.go(&format!("{}/create", table.url));
        browser.fill("[name='name=']", "Tavra");
        browser.sees("#make", "Make Tavra");
        // An age drawn by lot may take a point of STR.
        browser.fill("[name='age=']", "21");
        browser.sees(".summary", "21");
        browser.fill("[name='characteristics.STR=']", "19");
        browser.sees("#breaches", "STR is 19");
        browser.fill("[name='characteristics.STR=']", "16");
        browser.sees(".summary", "STR 16");
        browser.click("button", "Fill in the blanks");
        browser.sees(".tally .budget:first-of-type", "0 of");
        browser.click("#make", "");
        browser.sees(".leaf h1", "Tavra");
        assert_eq!(table.say("show Tavra")["characteristics"]["STR"], 16);
        assert_eq!(browser.errors(), [""; 0]);
        open = Some(browser);
    }
}

#[test]
fn something_is_bought_in_a_browser() {
    let table = orsa();
    let Some(browser) = Browser::open(&table.link) else { return };
    browser.go(&format!("{}/market", table.url));
    browser.fill("[name=for]", "scimitar");
    browser.sees(".stalls:not(:has(.stall + .stall, section + section))", "scimitar");
    browser.click(".stall", "scimitar");
    browser.sees("#drawer .preview", "60 L");
    browser.click("#drawer button", "Buy");
    browser.sees(".purses", "40 L");
    assert_eq!(table.say("show Orsa")["gear"]["scimitar"], 1);
    assert_eq!(browser.errors(), [""; 0]);
}

#[test]
fn a_sheet_and_a_fight_are_played_in_a_browser() {
    let table = orsa();
    let Some(browser) = Browser::open(&table.link) else { return };
    browser.go(&format!("{}/sheet", table.url));
    browser.click(".skills button", "Roll Dodge");
    browser.sees("#notice", "Dodge");
    browser.click("a", "Edit");
    browser.fill("[aria-label='characteristics.STR']", "15\n");
    browser.sees("#notice", "set to 15");

    browser.go(&format!("{}/foes", table.url));
    browser.fill("textarea", "Bandit\nHP 11, armour 2\nSpear 45%, damage 1D8+1");
    browser.sees(".preview", "1d8+1");
    browser.click("form:has(textarea) button", "Add");
    browser.click("a", "To the fight");
    browser.click("button", "Start the fight");
    browser.sees("#winning", "2000 trials");
    browser.click(".turn button", "Attack");
    browser.sees(".lately", "attacks");
    table.say("set Bandit status dead");
    browser.sees("#winning", "first side wins 100%");
    assert_eq!(browser.errors(), [""; 0]);
}

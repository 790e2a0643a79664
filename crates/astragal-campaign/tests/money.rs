//! Money: none is made or lost, the clock settles it the same in any steps, and the ledger accounts for it.

use astragal_campaign::Campaign;
use astragal_campaign::plan::Shut;
use astragal_dice::Faces;
use astragal_dice::chance::Seeded;
use astragal_rules::Rules;
use astragal_rules::economy::Purse;
use astragal_rules::load::Layer;
use serde_json::{Value, json};

fn layers(packs: &str, house: &str) -> Vec<Layer> {
    let house = Layer::House { file: "house.toml".to_owned(), text: house.to_owned() };
    [Layer::list(packs, |_| unreachable!()).unwrap(), vec![house]].concat()
}

struct Table(Campaign);

impl Table {
    fn new(packs: &str, house: &str, seed: u64, lines: &[&str]) -> Self {
        let mut table = Self(Campaign::create(None, layers(packs, house), seed).unwrap());
        lines.iter().for_each(|line| drop(table.say(line)));
        table
    }

    fn say(&mut self, line: &str) -> Value {
        json!(self.0.say(line, &mut Shut).unwrap_or_else(|fault| panic!("{line}: {fault}")))
    }

    fn number(&mut self, line: &str, key: &str) -> i64 {
        self.say(line)[key].as_i64().unwrap()
    }

    fn purses(&self) -> Vec<Purse> {
        self.0.state().unwrap().world.members.into_values().map(|member| member.sheet.purse).collect()
    }

    fn money(&self) -> i64 {
        self.purses().iter().map(|purse| self.0.rules().economy.worth(purse)).sum()
    }
}

/// The fewest of these coins that make exactly an amount, by trying every way.
fn fewest(coins: &[(i64, i64)], amount: i64) -> Option<i64> {
    let Some((&(worth, has), rest)) = coins.split_first() else { return (amount == 0).then_some(0) };
    (0..=has.min(amount / worth)).filter_map(|count| Some(count + fewest(rest, amount - count * worth)?)).min()
}

#[test]
fn any_amount_is_paid_exactly_with_the_fewest_coins_and_one_is_broken_only_at_need() {
    // The third set has coins that do not divide one another.
    let odd = "economy.coins.lunar.worth = 70\neconomy.coins.clack.worth = 7\neconomy.coins.wheel.worth = 101";
    for (packs, house) in [("bronze", ""), ("saga,marks", ""), ("bronze", odd)] {
        let (economy, mut dice) = (Rules::load(&layers(packs, house)).unwrap().economy, Seeded::new(1, 0));
        for _ in 0..2000 {
            let purse: Purse = economy.coins.names().map(|coin| (coin, i64::from(dice.face(9) - 1))).collect();
            let amount = i64::from(dice.face(economy.worth(&purse) as u32 + 1) - 1);
            let (handed, change) = economy.tender(&purse, amount);
            assert_eq!(economy.worth(&handed) - economy.worth(&change), amount, "{purse:?}");
            economy.take_out(&mut purse.clone(), &handed).unwrap();

            let coins: Vec<_> = purse.iter().map(|(coin, count)| (economy.value_of(coin), *count)).collect();
            if let Some(count) = fewest(&coins, amount).filter(|_| house.is_empty()) {
                assert_eq!((handed.rows().sum::<i64>(), change.len()), (count, 0), "{amount} from {purse:?}");
            }
            let shares = economy.shares(&purse, dice.face(7) as usize);
            let shares: Vec<_> = shares.iter().map(|share| economy.worth(share)).collect();
            assert_eq!(shares.iter().sum::<i64>(), economy.worth(&purse));
            assert!(shares[0] - shares[shares.len() - 1] <= 1, "{shares:?}");
        }
    }
}

#[test]
fn random_trades_neither_make_nor_lose_money() {
    let worlds = [
        ("bronze", ["W", "L", "B"], ["torch", "dagger", "torch --from sartar --in pavis"]),
        ("saga", ["GP", "SP", "CP"], ["torch", "hand axe", "club"]),
        ("heroic,marks", ["g", "s", "d"], ["tallow candle", "knife", "plated bracelet"]),
    ];
    for (packs, coins, goods) in worlds {
        let names = ["Ash", "Birch", "Cedar"];
        let cast = names.map(|name| format!("add {name} \"money=9 {} 30 {} 7 {}\"", coins[0], coins[1], coins[2]));
        let (mut table, mut dice) = (Table::new(packs, "", 7, &cast.each_ref().map(String::as_str)), Seeded::new(2, 0));
        let (opening, mut expected, mut done) = (table.money(), table.money(), 0);
        for _ in 0..300 {
            let [who, other, coin, good] = [names, names, coins, goods].map(|it| it[dice.face(3) as usize - 1]);
            let (sum, goods) = (format!("\"{} {coin}\"", dice.face(12)), format!("{} {good}", dice.face(3)));
            let (line, gain) = match dice.face(5) {
                1 => (format!("pay {who} {sum} --to {other}"), 0),
                2 => (format!("give {who} {sum} --to {other}"), 0),
                3 => (format!("split {sum} --from {who}"), 0),
                4 => (format!("buy {who} {goods}"), -table.number(&format!("price {goods}"), "result")),
                _ => (format!("sell {who} {goods}"), table.number(&format!("price {goods} --sell"), "result")),
            };
            if table.0.say(&line, &mut Shut).is_ok() {
                (expected, done) = (expected + gain, done + 1);
            }
            assert_eq!(table.money(), expected, "{packs}: {line}");
            assert!(table.purses().iter().flat_map(Purse::rows).all(|count| *count > 0), "{packs}: {line}");
        }
        assert!(done > 100, "{packs}: only {done} trades went through");
        assert_eq!(table.number("ledger", "net"), expected - opening);
    }
}

#[test]
fn three_weeks_cost_the_same_at_once_or_day_by_day() {
    // No dice, since each entry of the journal has its own.
    let certain = "improvement.training.skills.gain = 3\neconomy.upkeep.sickness = false";
    let bronze = [
        "add Orsa wealth=2 Climb=45 \"money=9 W 14 L 3 C\"",
        "add Dunn wealth=1 \"money=31 L\"",
        "add Mule species=mule",
        "track upkeep on",
        "live Orsa --lodging floor --frugal 15",
        "live Dunn common",
        "assign Dunn work",
        "assign Orsa train climb",
        "hire Orsa trained worker",
    ];
    let marks = [
        "add Orsa \"money=400 g\" \"gear=40 water\"",
        "wait 3d",
        "track upkeep on",
        "track supplies on",
        "live Orsa --lodging none",
        "buy Orsa 9 rations",
        "buy Orsa 30 iron rations",
        "buy Orsa brigandine",
        "rent Orsa seedy room",
        "wait 12d",
    ];
    for (packs, lines) in [("bronze", &bronze[..]), ("saga,marks", &marks[..])] {
        let [mut once, mut daily] = [(); 2].map(|()| Table::new(packs, certain, 7, lines));
        let before = once.money();
        once.say("wait 21d --no-stop");
        (0..21).for_each(|_| drop(daily.say("wait 1d --no-stop")));
        assert_ne!(once.money(), before);
        assert_eq!(once.0.state().unwrap(), daily.0.state().unwrap(), "{packs}");
        assert_eq!(once.say("ledger")["totals"], daily.say("ledger")["totals"], "{packs}");
    }
}

#[test]
fn two_coins_cannot_share_a_mark() {
    let fault = Rules::load(&layers("bronze", "economy.coins.clack.mark = 'L'")).unwrap_err().to_string();
    assert!(fault.contains("economy.coins.clack.mark is the lunar's too"), "{fault}");
}

#[test]
fn the_records_do_not_grow_with_the_ledger() {
    let mut table = Table::new("bronze", "", 7, &["add Orsa \"money=90000 L\"", "track upkeep on", "wait 1y"]);
    let size = |table: &Table| {
        let world = table.0.state().unwrap().world;
        json!([json!(world), json!(world.members)]).to_string().len()
    };
    let young = size(&table);
    table.say("wait 20y");
    assert_eq!(size(&table), young);
    assert_eq!(table.number("ledger", "net"), -21 * 800 * 50);
}

#[test]
fn the_ledger_follows_undo_amend_and_overruling() {
    let lines = ["add Orsa \"money=100 L\"", "buy Orsa dagger", "buy Orsa rope", "buy Orsa tent", "undo"];
    let mut table = Table::new("bronze", "", 7, &lines);
    assert_eq!(table.number("ledger", "net"), -25 * 50);
    table.say("amend 2 buy Orsa knife");
    assert_eq!(table.number("ledger", "net"), -10 * 50);
    table.say("set Orsa money \"50 L\"");
    table.say("pay Orsa \"15 C\" --for \"=SUM(A1), twice\"");
    assert_eq!(table.say("ledger Orsa")["totals"]["other"], -40 * 50);
    let csv = table.say("ledger --csv")["csv"].as_str().unwrap().to_owned();
    assert!(csv.ends_with(",Orsa,payments,\"'=SUM(A1), twice\",-1.5,48.5,-75,2425\n"), "{csv}");
}

#[test]
fn a_market_keeps_its_answer_for_a_week_and_finds_things_as_often_as_the_odds_say() {
    const WEEKS: usize = 400;
    let mut table = Table::new("saga,marks", "", 7, &["add Orsa \"money=900 g\"", "arrive town"]);
    let mut found = 0;
    for _ in 0..WEEKS {
        let answer = table.say("market caltrops")["offers"].take();
        table.say("wait 6d 23h");
        assert_eq!(table.say("market caltrops")["offers"], answer);
        assert_eq!(table.0.say("buy Orsa caltrops", &mut Shut).is_ok(), answer[0]["available"]);
        found += usize::from(answer[0]["available"] == true);
        table.say("wait 1h");
    }
    // 40% of 400 is 160, with a deviation under 10.
    assert!((120..=200).contains(&found), "{found}");
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let mut table = Table::new("bronze", "", 7, &["add Orsa \"money=100 L\" gear=dagger"]);
    for (line, cause) in [
        ("price brodsword", "did you mean \"broadsword\""),
        ("price dagger --points 2", "does not go by --points"),
        ("price dagger --quality superb", "try fine or excellent"),
        ("price summoning --points 3 --one-use", "does not go by --one-use"),
        ("price weregeld --wealth 11", "there is no Wealth 11"),
        ("price 1000000 excellent iron plate barding", "there is no excellent plate"),
        ("price 1000000 iron plate barding --siz 20", "does not go by --siz"),
        ("price 1000000 iron plate barding", "past the limit"),
        ("pay Orsa 99999999999999999999W", "too large"),
        ("pay Orsa 5", "needs a coin"),
        ("pay Orsa 5L --to Orsa", "cannot pay themselves"),
        ("sell Orsa 2 daggers", "has only 1"),
        ("buy Orsa 0 daggers", "at least one"),
        ("buy Orsa training --score 30", "`train` pays"),
        ("arrive metropolis", "no size of place"),
    ] {
        let fault = table.0.say(line, &mut Shut).err().unwrap_or_else(|| panic!("{line} went through"));
        assert!(fault.message.contains(cause), "{line}: {fault}");
    }
    assert_eq!(table.money(), 5000);
    let fault = Rules::load(&layers("bronze", "\neconomy.goods.dagger.price = '3 Q'")).unwrap_err().to_string();
    assert!(fault.starts_with("house.toml:2: economy.goods.dagger has a bad amount"), "{fault}");
}

#[test]
fn the_ledger_begins_afresh_when_the_coins_change() {
    let lines = ["add Orsa \"money=100 L\"", "pay Orsa 100L", "rules use bronze,marks", "earn Orsa 3g"];
    assert_eq!(Table::new("bronze", "", 7, &lines).number("ledger", "net"), 3 * 240);
}

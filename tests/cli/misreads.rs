//! Blocks and tables that could pass for something else. Every expected figure is worked from what the text prints.

use serde_json::Value;

use crate::blocks::{has, pasted, preview, says};
use crate::folder::Folder;
use crate::tables::priced;

/// A guard with a bonus of +1D4 and some more lines, with what was said of them.
fn guard(lines: &str) -> (Value, Value) {
    let mut read = pasted("bronze", &format!("Guard\nSTR 16 CON 11 SIZ 14 HP 14\nDamage Bonus +1D4\n{lines}"));
    (read["Guard"].take(), read["said"].take())
}

/// What is said of a list under `saga`, and some of its prices in copper: 10 to the silver and 100 to the gold.
fn list(text: &str, flags: &str, goods: &[&str]) -> (Value, Vec<i64>) {
    let folder = Folder::new(&[]);
    folder.write("list.txt", text);
    priced(&folder, "saga", &format!("list.txt {flags}"), goods)
}

fn refusal(text: &str, flags: &str) -> Value {
    let folder = Folder::new(&[]);
    folder.write("list.txt", text);
    folder.error(&format!("--rules saga import list.txt {flags}")).into()
}

#[test]
fn a_printed_bonus_is_found_however_it_is_written() {
    let ways = ["+\n1D4", "\n+1D4", " (+1D4)", " plus damage bonus", "+(db)", "+D.B.", " + DM"];
    let lines: String = ways.iter().map(|way| format!("Mace 50%, 1D8+1{way}\n")).collect();
    let (sheet, _) = guard(&format!("{lines}Axe 40% 1D6+1D4"));
    for at in 0..ways.len() {
        has(&sheet, &format!("weapons/{at}/damage 1d8+1; weapons/{at}/with_bonus false"));
    }
    for half in ["1/2db", "1/2 DB", "db/2", "½dm", "half damage bonus"] {
        has(&guard(&format!("Javelin 40% 1D6+{half}")).0, "weapons/0/damage 1d6; weapons/0/with_bonus false; notes ");
    }
}

#[test]
fn a_bonus_that_is_run_into_the_dice_is_split_or_reported() {
    let (sheet, said) = guard("Dagger 50% 2D4+2");
    has(&sheet, "weapons/0/damage 1d4+2; weapons/0/with_bonus false");
    says(&said, "Dagger 2d4+2 is taken for 1d4+2 and the damage bonus");
    says(&guard("Cleaver 50% 3D4").1, "Cleaver 3d4 is taken to leave out the damage bonus");
}

#[test]
fn a_firearm_takes_no_bonus() {
    let (sheet, said) = guard("Musket 40% 1D10+4\nMusket Butt 30% 1D6");
    has(&sheet, "weapons/0/damage 1d10+4; weapons/0/with_bonus true; weapons/1/with_bonus false");
    says(&said, "Musket has no range given");
}

#[test]
fn what_a_species_adds_is_told() {
    says(&pasted("saga", "Goblin\nSTR 10 HP 10")["said"], "adds what is not printed: armour 1, night sight");
    assert!(!pasted("bronze", "Ogre\nSTR 22 HP 15 Armour 1")["said"].to_string().contains("not printed"));
}

#[test]
fn each_of_several_has_their_own_bonus_and_armour() {
    for text in [
        "Thug\nSTR 15/9, 13/10 HP, Bonus +1D6/0, ARM 4/1, Move 3/5",
        "Thug\nSTR\t15\t9\nHP\t13\t10\nDB\t+1D6\tnone\nArmour\t4\t1\nMove\t3\t5",
        "Thug\nSTR CON SIZ DB ARM Move\n15 12 14 +1D6 4 3\n9 10 20 0 1 5",
    ] {
        let read = pasted("bronze", text);
        has(&read["Thug 1"], "damage_bonus +1d6; locations/chest/armour 4; species human");
        has(&read["Thug 2"], "damage_bonus 0; locations/chest/armour 1; attributes/movement/most 5");
    }
    let (sheet, said) = guard("ARM 4/2");
    has(&sheet, "locations/chest/armour 0; locations/arm none");
    says(&said, "\"armour 4/2\"");
}

#[test]
fn attacks_and_parries_stay_with_their_weapon() {
    let folder = Folder::new(&["new here --rules bronze"]);
    folder.write(
        "ector.txt",
        "Ector STR 14 HP 13\nLance A 55% P 20% 1D10+1\nMedium Shield 15% attack, 65% parry, 1D6\n\
         Broadsword (1D8+1) 50% SR 7 Parry (20) 40%\nRake (x2) 80%, 2D6\nRanged Combat 45%: Sling (1D8, Range 75m)",
    );
    folder.json("add ector.txt");
    let sheet = folder.json("export Ector --as json");
    has(&sheet, "skills/P none; skills/attack none; skills/Rake 80; skills/Ranged Combat 45; gear/5 none");
    has(&sheet, "gear/0/fights/parry -35; gear/1/fights/parry 50; gear/2/fights/parry -10; gear/2/fights/ap 20");
    has(&sheet, "gear/3/damage 2d6");
}

#[test]
fn a_printed_load_counts_and_says_what_it_lowers() {
    let (sheet, said) = guard("ENC 20\nDodge 40%");
    has(&sheet, "enc 20.0");
    says(&said, "ENC 20 brings Dodge to 20");
}

#[test]
fn an_encounter_may_stand_in_a_fence() {
    let folder = Folder::new(&[]);
    folder.write("chat.md", format!("Tonight:\n```json\n{}\n```\n", folder.read("samples/encounter.json")));
    has(&preview(&folder, "saga", "chat.md")["Barrow warden, old 1"], "locations/chest/max_hp 9");
}

#[test]
fn a_roster_has_columns_for_weapons_and_for_what_is_left() {
    let read = pasted(
        "bronze",
        "Name,STR,Current HP,Max HP,Shield HP,Weapon 1,Attack 1,Damage 1,Weapon 2,Attack 2,Damage 2\n\
         Alf,10,5,13,8,Broadsword,65,1D8+3,Dagger,40%,1D4\nBert,10,9,9,8,Club,30,1D6,,25%,\n",
    );
    has(
        &read["Alf"],
        "max_hp 13; skills/Broadsword 65; weapons/0/damage 1d8+3; skills/Dagger 40; weapons/1/damage 1d4",
    );
    says(&read["said"], "\"Current HP: 5\", \"Shield HP: 8\"");
    says(&read["said"], "Attack 2: 25%");
}

#[test]
fn a_roster_may_be_turned_or_have_several_tables() {
    for text in [
        "Name,Alf,Bert\nSTR,15,9\nHP,13,10\nDodge,45,30\n",
        "Name,STR,HP\nAlf,15,13\n\nName,HP,Dodge,STR\nBert,10,30,9\n",
    ] {
        let read = pasted("bronze", text);
        has(&read["Alf"], "characteristics/STR 15; max_hp 13");
        has(&read["Bert"], "characteristics/STR 9; max_hp 10; skills/Dodge 30");
    }
}

#[test]
fn a_workbook_keeps_the_types_of_its_cells() {
    let folder = Folder::new(&[]);
    let read = preview(&folder, "bronze", "samples/formats.xlsx");
    has(&read["Ashe"], "skills/Scan 100; skills/Dodge 45; attributes/movement/most 3");
    says(&read["said"], "Move: 2026-03-04");
    let (said, prices) = priced(&folder, "saga", "samples/formats.xlsx", &["awl", "tub"]);
    assert_eq!(prices, [4, 30]);
    says(&said, "\"2026-05-10\" is a date");
}

#[test]
fn columns_for_coins_make_one_price() {
    let (said, prices) = list("Item,GP,SP,CP\nAwl,2,5,\nTub,0,3,4\nUrn,2,20,\nVat,2,15,\n", "", &["awl", "tub", "urn"]);
    assert_eq!(prices, [250, 34, 200]);
    says(&said, "2 and 15 are neither one price nor the parts of one");
}

#[test]
fn other_columns_of_prices_need_a_choice() {
    let (headed, bare) = ("Item,Sell price,Buy price\nAwl,1,2\nTub,3,6\n", "Awl,4,20\nTub,1,2\n");
    says(&refusal(headed, ""), "--column \"Sell price\" or \"Buy price\"");
    says(&refusal(bare, ""), "--column 2 or 3");
    says(&refusal("Item,Cost\nAwl,1\n", "--column town"), "no prices in a column \"town\"");
    assert_eq!(list(headed, "--column buy", &["awl"]).1, [200]);
    assert_eq!(list(bare, "--column 3", &["awl"]).1, [2000]);
}

#[test]
fn every_table_is_read_in_its_own_coin() {
    for text in [
        "Prices in copper pieces\n\nItem,Cost\nAwl,20\n\nBeasts,Cost (GP)\nYak,5\n",
        "## Tools\n| Item | ENC | Cost |\n|---|---|---|\n| Awl | 1 | 2 SP |\n\n\
         ## Beasts\n| Beast | Cost |\n|---|---|\n| Yak | 5 GP |\n",
        "Item\tCost\tItem\tCost\nAwl\t2 SP\tYak\t5 GP\nTub\t1 SP\tElk\t6 GP\n",
    ] {
        assert_eq!(list(text, "", &["awl", "yak"]).1, [20, 500]);
    }
}

#[test]
fn a_list_from_a_pdf_has_dots_or_spaces() {
    for text in ["Awl ...... 2 SP\nPot, iron . . . . 1,000 GP\n", "Item Cost ENC\nAwl 2 SP 1\nPot, iron 1,000 GP 4\n"] {
        assert_eq!(list(text, "", &["awl", "pot, iron"]).1, [20, 100_000]);
    }
    says(&refusal("Rope 10,200\nPole 3,100\n", ""), "could part two cells or be in a number");
}

#[test]
fn rates_exponents_and_namesakes_are_goods() {
    let text = "Type,Item,Cost\nHide,Hat,2\n,Keg,5/day\n,Pin,2 per 10\n,Tub,2d6\nIron,Hat,1.250E+03\n,Mug,1 1/2\n";
    let (said, prices) = list(text, "", &["hat", "keg (per day)", "pin (10)", "hat (iron)", "mug"]);
    assert_eq!(prices, [200, 500, 200, 125_000, 150]);
    says(&said, "\"2d6\" is dice");
}

#[test]
fn worn_armour_is_worn_again_when_read_back() {
    for (rules, gear) in
        [("bronze", "\"gear=soft leather\""), ("heroic", "\"gear=half plate,helmet\""), ("saga", "gear=leather")]
    {
        let folder = Folder::new(&[&format!("new here --rules {rules}"), &format!("add Orsa STR=12 DEX=12 {gear}")]);
        let (old, block) = (folder.json("show Orsa"), folder.text("export Orsa --as block"));
        for file in ["o.txt", "o.csv", "o.tsv"] {
            folder.json(&format!("export Orsa --out {file}"));
            let new = &preview(&folder, rules, file)["Orsa"];
            for key in ["gear", "armour", "locations", "attributes", "notes"] {
                assert_eq!(new[key], old[key], "{rules}, {file}: {key}");
            }
        }
        folder.json("remove Orsa");
        folder.json("add o.txt");
        assert_eq!(folder.text("export Orsa --as block"), block);
    }
}

#[test]
fn a_printed_initiative_and_chance_go_out_as_they_came_in() {
    let folder = Folder::new(&["new here --rules saga", "add \"Lurker STR 9 HP 9, Initiative +12, Armour 1D6+1\""]);
    assert!(folder.text("export Lurker --as block").contains("Initiative 12,"));

    // A composite bow needs STR 13, and each point that is wanting costs 10.
    let folder =
        Folder::new(&["new here --rules bronze", "add Tam STR=11 \"Composite Bow=50\" \"gear=composite bow\""]);
    folder.json("export Tam --out tam.txt");
    folder.json("remove Tam");
    folder.json("add tam.txt");
    assert!(folder.read("tam.txt").contains("Composite Bow 50% 1d8+1 at -20%"));
    assert_eq!(folder.text("export Tam --as block"), folder.read("tam.txt"));
}

#[test]
fn a_file_is_what_its_ending_says() {
    let folder = Folder::new(&["new here", "add Orsa STR=12", "export Orsa --out o.tsv"]);
    assert!(folder.read("o.tsv").starts_with("Name\tSTR\t"));
    assert!(folder.error("export Orsa --out o.xlsx").contains(".csv"));
    assert!(folder.error("export Orsa --out o.pdf").contains("--as"));
    assert!(folder.error("export journal --out o.csv").contains("Markdown"));
}

#[test]
fn a_printed_chance_is_what_is_rolled() {
    let folder = Folder::new(&["new here --rules bronze", "add Post hp=50 DEX=1"]);
    folder.write("weak.txt", "Weed STR 6 DEX 6, Greatsword 50% 2D8\n\nReed STR 6 DEX 6, Greatsword 50% 2D8 at -20%");
    folder.json("add weak.txt");
    for (who, chance) in [("Weed", 50), ("Reed", 30)] {
        let text = folder.text(&format!("attack {who} Post --defence none --dice 77"));
        assert!(text.contains(&format!("greatsword ({chance})")), "{text}");
    }
}

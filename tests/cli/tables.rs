//! Rosters and price lists.

use crate::blocks::{has, preview, says};
use crate::folder::Folder;

/// A text as editors and systems save it.
pub fn savings(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{feff}{text}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), text.replace('\n', " \r\n").into(), marked.clone().into()]
}

/// Imports a list, and gives what is said of it and the price of each good in the smallest coin.
pub fn priced(folder: &Folder, rules: &str, what: &str, goods: &[&str]) -> (serde_json::Value, Vec<i64>) {
    let list = folder.json(&format!("--rules {rules} import {what}"));
    folder.write("list.toml", list["text"].as_str().unwrap());
    let price = |good| folder.json(&format!("--rules {rules},list.toml price \"{good}\""))["result"].as_i64().unwrap();
    (format!("{} {}", list["remarks"], list["text"]).replace('\\', "").into(), goods.iter().map(price).collect())
}

#[test]
fn a_roster_has_the_cells_of_a_stat_block() {
    let read = preview(&Folder::new(&[]), "bronze", "samples/roster.csv");
    has(&read["Ashe"], "characteristics/SIZ 13; enc 7.5; locations/chest/armour 2; weapons/0/damage 1d8+1");
    has(&read["Mud Beetle"], "characteristics/STR 14; locations/head/armour 5; skills/Bite 60; skills/Claw 60");
    has(&read["Öda"], "notes =1+1; enc 2.25");
}

#[test]
fn a_table_reads_the_same_in_any_dialect() {
    let folder = Folder::new(&[]);
    let clean = "Name,STR,HP,ENC\nAshe Vale,12,11,7.5\nÖda,9,10,2\nCorm,16,15,0.25\n";
    let others = [
        clean.replace(',', ";").replace('.', ","),
        clean.replace(',', "\t"),
        clean.replace(',', " , ").replace("Name , STR", "NAME , str"),
        format!("The watch,,,\n,,,\n{}", clean.replace("\nÖda", "\n\n,,,\nÖda")),
        "| Name | STR | HP | ENC |\n|---|---|---|---|\n| Ashe Vale | 12 | 11 | 7.5 |\n| Öda | 9 | 10 | 2 |\n"
            .to_owned(),
    ];
    for bytes in savings(clean).into_iter().chain(others.map(String::into_bytes)) {
        folder.write("watch.csv", bytes);
        let read = preview(&folder, "bronze", "watch.csv");
        has(&read["Ashe Vale"], "characteristics/STR 12; max_hp 11; enc 7.5");
        has(&read["Öda"], "max_hp 10; notes ");
    }
}

#[test]
fn a_workbook_may_hold_a_roster_and_a_list() {
    let folder = Folder::new(&[]);
    has(&preview(&folder, "saga", "samples/town.xlsx")["Öda"], "characteristics/STR 9; max_hp 11");
    has(&preview(&folder, "bronze", "samples/town.xlsx")["Ashe"], "skills/Dodge 30");
    // A lunar is 50 bolgs.
    assert_eq!(priced(&folder, "bronze", "samples/town.xlsx", &["ox yoke", "fishing line"]).1, [600, 2]);
}

#[test]
fn decimal_prices_are_exact_in_any_dialect() {
    let (folder, goods) = (Folder::new(&[]), ["ox yoke", "fishing line", "lamp, clay", "millstone"]);
    assert_eq!(priced(&folder, "saga", "samples/prices.csv", &goods).1, [1200, 4, 50, 125_000]);
    let (said, prices) = priced(&folder, "saga", "samples/prices.csv --coin CP", &goods[..2]);
    assert_eq!(prices, [12, 1]);
    says(&said, "0.04 is taken as 1 CP");
    says(&said, "enc = \"0.25\"");
    for text in
        ["Market day\n\nITEM;Price (SP)\nOx yoke;1.250\nFishing line;0,5\n", "Ox yoke,\"1,250 SP\"\nFishing line,5cp\n"]
    {
        folder.write("list.csv", text);
        assert_eq!(priced(&folder, "saga", "list.csv", &goods[..2]).1, [12_500, 5]);
    }
}

#[test]
fn a_web_paste_has_categories_ranges_and_coin_marks() {
    let folder = Folder::new(&[]);
    folder.write(
        "paste.txt",
        "\t\tGold Marks\tAvailability\nTools\tAwl\t7s\n\tWick\t3d\tUncommon\n\tLoom\t30-60\t2 months\n\tAnvil\t45+\n\tNails x20\t2s\n\
         Land\tOrchard\t2-9,000\n\tMill\t12K-18K\tRare\n",
    );
    // A mark is 20 shillings of 12 pence.
    let (said, prices) = priced(&folder, "bronze,marks", "paste.txt", &["awl", "wick", "anvil", "orchard", "mill"]);
    assert_eq!(prices, [84, 3, 45 * 240, 2000 * 240, 12_000 * 240]);
    says(&said, "Loom = { sort = \"tools\", price = \"30 g\", up_to = \"60 g\", lead = \"2 months\" }");
    says(&said, "or_more = true");
    says(&said, "\"Nails (20)\" = { sort = \"tools\", price = \"2 s\" }");

    assert!(folder.error("--rules bronze import paste.txt").contains("Gold Marks"));
    let (said, prices) = priced(&folder, "bronze", "paste.txt --coin W --coin s=L", &["awl", "anvil"]);
    assert_eq!(prices, [350, 45_000]);
    says(&said, "Row 3 (\"Wick\") is left out: the rules have no coin \"d\"");
}

#[test]
fn a_ragged_or_doubtful_row_is_reported_by_number() {
    let folder = Folder::new(&[]);
    folder.write("list.csv", "Name,Cost,Enc\nAwl,2,0\n\nAdze,3\nPot,iron,4,1\nPail,,1\nPeg,0,0\nTub,5,2\n");
    let (said, prices) = priced(&folder, "bronze", "list.csv", &["awl", "peg"]);
    assert_eq!(prices, [100, 0]);
    for remark in ["Row 4 (\"Adze\") has 2 cells", "Row 5 (\"Pot\") has 4 cells", "Row 6 (\"Pail\") is left out"] {
        says(&said, remark);
    }
    folder.write("list.csv", "Name;Cost\nAwl;2\nBarge;1.250\nTub;5\n");
    says(&priced(&folder, "bronze", "list.csv", &[]).0, "\"1.250\" could be read two ways");
}

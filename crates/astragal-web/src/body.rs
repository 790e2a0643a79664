//! A body, drawn with its wounds.

use astragal_campaign::view::LocationView;
use astragal_rules::Table;
use maud::{Markup, html};

/// Left, top, width and height, in a frame of 100 by 120.
type Shape = [usize; 4];

/// A figure that faces the reader, so that its right is on the left.
const UPRIGHT: [(&str, Shape); 7] = [
    ("head", [38, 1, 24, 24]),
    ("chest", [31, 27, 38, 25]),
    ("abdomen", [31, 54, 38, 19]),
    ("right arm", [10, 28, 19, 43]),
    ("left arm", [71, 28, 19, 43]),
    ("right leg", [30, 75, 19, 44]),
    ("left leg", [51, 75, 19, 44]),
];

/// Any other body, from above: its trunk down the middle and its limbs to either side, with the head at the top.
fn sprawled(locations: &Table<LocationView>) -> Vec<Shape> {
    let column = |name: &str| if name.starts_with("right ") { 0 } else { 1 + usize::from(name.starts_with("left ")) };
    let columns: Vec<_> = locations.names().map(|name| column(name.as_str())).collect();
    let shape = |(at, column): (usize, &usize)| {
        let count = |among: &[usize]| among.iter().filter(|other| *other == column).count();
        let (left, width, top, span) = [(6, 24, 26, 92), (33, 34, 1, 118), (70, 24, 26, 92)][*column];
        let step = span / count(&columns);
        // Locations are listed from the ground up.
        [left, top + step * count(&columns[at + 1..]), width, step.saturating_sub(if *column == 1 { 2 } else { 8 })]
    };
    columns.iter().enumerate().map(shape).collect()
}

/// Nothing, under rules that have no hit locations.
pub fn diagram(locations: &Table<LocationView>) -> Markup {
    let upright = locations.names().map(|name| Some(UPRIGHT.iter().find(|(known, _)| name.is(known))?.1));
    let shapes = upright.collect::<Option<Vec<_>>>().unwrap_or_else(|| sprawled(locations));
    let words: Vec<_> = locations.iter().map(|(name, it)| format!("{name} {} of {}", it.hp, it.max_hp)).collect();
    html! {
        @if !locations.is_empty() {
            svg.body viewBox="4 0 92 120" role="img" aria-label={ "Hit points: " (words.join(", ")) } {
                @for ((location, [x, y, width, height]), words) in locations.rows().zip(shapes).zip(&words) {
                    g.hurt[location.hp < location.max_hp].lost[location.hp <= 0 || location.state.is_some()] {
                        title { (words) ", armour " (location.armour) }
                        rect x=(x) y=(y) width=(width) height=(height) rx=(if width == height { 12 } else { 7 }) {}
                        text x=(x as f64 + width as f64 / 2.0) y=(y + height / 2 + 4) { (location.hp) }
                    }
                }
            }
        }
    }
}

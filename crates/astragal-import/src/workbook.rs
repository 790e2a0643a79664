//! A workbook's cells as a spreadsheet shows them, since what it keeps for a date or a percentage is a bare number.

use std::io::Cursor;

use astragal_rules::{Result, fault};
use calamine::{Data, Reader};

use crate::grid::{Grid, row};
use crate::pattern::pattern;

/// Whether some bytes begin as a workbook does, in a zip or in the older container.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

pub fn sheets(file: &str, bytes: &[u8]) -> Result<Vec<Grid>> {
    let unreadable = |error| fault!("{file} is not a workbook that can be read ({error}); save it as xlsx or CSV");
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let mut grids = Vec::new();
    for (name, range) in workbook.worksheets() {
        let styles = workbook.worksheet_style(&name).map_err(unreadable)?;
        let format = |at| styles.get(at).and_then(|style| style.number_format.as_ref());
        let (top, left) = range.start().unwrap_or_default();
        let rows = (top..).zip(range.rows()).filter_map(|(down, cells)| {
            let cell = |(across, data)| shown(data, format((down, across)).map_or("", |it| &it.format_code));
            row(down as usize + 1, (left..).zip(cells).map(cell))
        });
        grids.push(Grid { rows: rows.collect(), delimiter: None });
    }
    Ok(grids)
}

/// A cell's whole value, with the percent sign or the unit that its format adds.
fn shown(data: &Data, format: &str) -> String {
    let number = match data {
        Data::DateTime(date) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            return format!("{year:04}-{month:02}-{day:02}");
        }
        Data::Float(number) => *number,
        Data::Int(number) => *number as f64,
        _ => return data.to_string(),
    };
    let format = format.split(';').next().unwrap_or_default();
    let literal = pattern!(r#""([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|([£$€])|[_*]."#);
    let is_share = literal.replace_all(format, "").contains('%');
    let unit: String =
        literal.captures_iter(format).filter_map(|it| Some(it.iter().skip(1).flatten().next()?.as_str())).collect();
    // A sum's last binary digits are noise.
    let digits = format!("{:.9}", if is_share { number * 100.0 } else { number });
    let digits = digits.trim_end_matches('0').trim_end_matches('.');
    if is_share { format!("{digits}%") } else { format!("{digits} {unit}") }
}

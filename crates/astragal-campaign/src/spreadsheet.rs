//! Tables for a spreadsheet.

use astragal_rules::{Fault, Result};

/// CSV in which no cell is taken for a formula.
pub fn csv<Row: IntoIterator<Item = String>>(rows: impl IntoIterator<Item = Row>) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.into_iter().map(as_text)).map_err(Fault::new)?;
    }
    String::from_utf8(writer.into_inner().map_err(Fault::new)?).map_err(Fault::new)
}

fn as_text(cell: String) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && !cell.parse().is_ok_and(f64::is_finite);
    if is_formula { format!("'{cell}") } else { cell }
}

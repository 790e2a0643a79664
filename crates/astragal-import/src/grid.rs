//! Tables: CSV in any dialect, a paste from a web page, or a workbook.

use std::io::Cursor;

use astragal_rules::{Result, ensure, fault};
use calamine::Reader;

use crate::decode;
use crate::pattern::pattern;

pub(crate) struct Row {
    /// Its line in the file, or its row in the workbook.
    pub number: usize,
    pub cells: Vec<String>,
}

/// The rows of a table that have anything in them.
pub(crate) struct Grid {
    pub rows: Vec<Row>,
    /// None in a workbook.
    pub delimiter: Option<u8>,
}

/// Whether some bytes begin as a workbook does, in a zip or in the older container.
pub(crate) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

fn row<T: AsRef<str>>(number: usize, cells: impl Iterator<Item = T>) -> Option<Row> {
    // A spreadsheet is told by an apostrophe that a cell is no formula.
    let cell = |cell: T| pattern!("^'([=+@-])").replace(cell.as_ref().trim(), "$1").into_owned();
    let cells: Vec<_> = cells.map(cell).collect();
    cells.iter().any(|cell| cell.contains(char::is_alphanumeric)).then_some(Row { number, cells })
}

/// The table in a text, or each sheet of a workbook.
pub(crate) fn grids(file: &str, bytes: &[u8]) -> Result<Vec<Grid>> {
    if !is_workbook(bytes) {
        return Ok(vec![delimited(file, &decode(file, bytes)?)?]);
    }
    let unreadable = |error| fault!("{file} is not a workbook that can be read ({error}); save it as xlsx or CSV");
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let grid = |(_, range): (String, calamine::Range<calamine::Data>)| {
        let first = range.start().map_or(0, |(row, _)| row as usize) + 1;
        let rows = (first..).zip(range.rows());
        let rows = rows.filter_map(|(number, cells)| row(number, cells.iter().map(ToString::to_string)));
        Grid { rows: rows.collect(), delimiter: None }
    };
    Ok(workbook.worksheets().into_iter().map(grid).collect())
}

pub(crate) fn delimited(file: &str, text: &str) -> Result<Grid> {
    ensure!(!text.trim().is_empty(), "{file} is empty");
    let sniffed = csv_nose::Sniffer::new().sniff_bytes(text.as_bytes());
    let delimiter = sniffed.map_err(|error| fault!("{file} is not a table: {error}"))?.dialect.delimiter;
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut rows, mut line, mut counted) = (Vec::new(), 1, 0);
    for record in reader.records() {
        let record = record.map_err(|error| fault!("{file} is not a table: {error}"))?;
        // The reader gives the place where the last record ended, which is before any empty lines.
        let after = record.position().map_or(0, |position| position.byte() as usize);
        let start = text.len() - text[after..].trim_start_matches(['\r', '\n']).len();
        line += pattern!(r"\r\n?|\n").find_iter(&text[counted..start]).count();
        counted = start;
        rows.extend(row(line, record.iter()));
    }
    Ok(Grid { rows, delimiter: Some(delimiter) })
}

impl Grid {
    /// Whether a comma in a number is a decimal point, as it is where semicolons part the cells.
    pub fn has_decimal_commas(&self) -> bool {
        self.delimiter == Some(b';')
    }

    /// Gives the rows under a head that line up with it, and a remark on each that does not.
    pub fn aligned<'g>(
        &self,
        head: &Row,
        rows: impl IntoIterator<Item = &'g Row>,
        remarks: &mut Vec<String>,
    ) -> Vec<&'g Row> {
        let rows: Vec<_> = rows.into_iter().collect();
        let width = head.cells.len();
        // A paste leaves off the empty cells at the end of a row, and shows that by doing it often.
        let short = rows.iter().filter(|row| (2..width).contains(&row.cells.len())).count();
        let is_trimmed = self.delimiter == Some(b'\t') && short > 1 && short * 5 >= rows.len();
        let lines_up = |row: &&Row| {
            if row
                .cells
                .iter()
                .find(|cell| !cell.is_empty())
                .is_some_and(|it| pattern!("^(?:grand |sub)?totals?:?$").is_match(it))
            {
                remarks.push(format!("Row {} is a total, so it is left out.", row.number));
                return false;
            }
            let count = row.cells.len();
            let fits = count == width
                || (count < width && is_trimmed)
                || (count > width && row.cells[width..].concat().is_empty());
            if !fits {
                let cells = astragal_rules::name::counted(count as i64, "cell");
                let first = row.cells.iter().find(|cell| !cell.is_empty()).map_or("", String::as_str);
                remarks.push(format!(
                    "Row {} (\"{first:.40}\") has {cells} and the head has {width}, so it is left out.",
                    row.number
                ));
            }
            fits
        };
        rows.into_iter().filter(lines_up).collect()
    }
}

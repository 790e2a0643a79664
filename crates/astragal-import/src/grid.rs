//! Tables: CSV in any dialect, a paste from a web page, or a workbook.

use astragal_rules::{Result, ensure, fault};

use crate::pattern::pattern;

#[derive(Clone)]
pub(crate) struct Row {
    /// Its line in the file, or its row in the workbook.
    pub number: usize,
    pub cells: Vec<String>,
}

impl Row {
    /// The cell in a column, which is empty past the end of the row.
    pub fn cell(&self, at: usize) -> &str {
        self.cells.get(at).map_or("", String::as_str)
    }

    /// The cells that have anything in them.
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }
}

/// The rows of a table that have anything in them.
pub(crate) struct Grid {
    pub rows: Vec<Row>,
    /// None in a workbook.
    pub delimiter: Option<u8>,
}

pub(crate) fn row<T: AsRef<str>>(number: usize, cells: impl Iterator<Item = T>) -> Option<Row> {
    let cells: Vec<_> = cells.map(|it| cell(it.as_ref().trim())).collect();
    cells.iter().any(|cell| cell.contains(char::is_alphanumeric)).then_some(Row { number, cells })
}

/// A cell without a spreadsheet's own spellings: an exponent, or the apostrophe that says that it is no formula.
fn cell(text: &str) -> String {
    if pattern!(r"^\d+(?:[.,]\d+)?e[+-]\d\d?$").is_match(text)
        && let Ok(number) = text.replace(',', ".").parse::<f64>()
    {
        return number.to_string().replace('.', if text.contains(',') { "," } else { "." });
    }
    pattern!("^'([=+@-])").replace(text, "$1").into_owned()
}

/// Whether a cell is a date, which is what a spreadsheet makes of `5-10` or `1/2`.
pub(crate) fn is_date(cell: &str) -> bool {
    const MONTH: &str = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)";
    pattern!(r"^(?:\d{4}-\d\d-\d\d(?:$|[t ])|\d\d?/\d\d?/\d{4}$|\d\d?-", MONTH, r"\b|", MONTH, r"-\d+$)").is_match(cell)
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

//! Workbooks, read back by calamine.

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};
use ogive::data::workbook::{Sheet, write};
use ogive::data::{Column, NumberStyle, RowKind, Table};
use ogive::error::Result;

fn table(name: &str, columns: Vec<Column>) -> Table {
    Table::new(name, "Things", RowKind::Other, columns)
}

fn numbers(name: &str, values: impl IntoIterator<Item = f64>) -> Column {
    Column::numbers(name, "", NumberStyle::Decimal, values)
}

fn written(tables: &[Table], rows: &[usize]) -> Result<Xlsx<Cursor<Vec<u8>>>> {
    let sheets: Vec<Sheet> = tables.iter().map(|table| Sheet { table, rows }).collect();
    let mut file = Vec::new();
    write(&sheets, &mut file).inspect_err(|_| assert!(file.is_empty()))?;
    Ok(Xlsx::new(Cursor::new(file)).unwrap())
}

#[test]
fn numbers_keep_every_digit_and_text_stays_text() {
    let names = ["=1+1", "<b a=\"'\">&amp;", " SEPT1 ", "007", "a\r\n\u{1}é𝛼", "_x0041_", "@A1"];
    let values = [0.1 + 0.2, f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e-300, -3.0, 1e300];
    let codes = (0..7).map(|row| (row != 1).then_some(0));
    let columns = vec![
        Column::text("=name", "", names),
        numbers("value", values),
        Column::category("kind", "", ["+up"], codes),
    ];
    let rows = [6, 0, 1, 2, 3, 4, 5];
    let mut workbook = written(&[table("results", columns)], &rows).unwrap();

    let text = |text: &str| Data::String(text.into());
    let mut expected = vec![vec![text("=name"), text("value"), text("kind")]];
    expected.extend(rows.map(|row| match row {
        1 => vec![text(names[row]), Data::Empty, Data::Empty],
        2 => vec![text(names[row]), text("Inf"), text("+up")],
        3 => vec![text(names[row]), text("-Inf"), text("+up")],
        _ => vec![text(names[row]), Data::Float(values[row]), text("+up")],
    }));
    assert_eq!(Vec::from_iter(workbook.worksheet_range("results").unwrap().rows()), expected);
    assert!(workbook.worksheet_formula("results").unwrap().is_empty());
}

#[test]
fn sheets_get_names_that_excel_accepts() {
    let long = "x".repeat(40);
    let names = ["a/b:[c]", "A_B__C_", "History", "", &long, &long];
    let tables = names.map(|name| table(name, vec![numbers("n", [1.0])]));
    let shortened = format!("{}_2", &long[..29]);
    let expected = ["a_b__c_", "A_B__C__2", "History_2", "_2", &long[..31], &shortened];
    assert_eq!(written(&tables, &[]).unwrap().sheet_names(), expected);
}

#[test]
fn a_table_may_reach_the_limits_of_excel_but_not_pass_them() {
    let wide = |count: u32| [table("t", (0..count).map(|c| numbers("n", [c.into()])).collect())];
    let cells = written(&wide(16_384), &[0]).unwrap().worksheet_range("t").unwrap();
    assert!(cells.rows().nth(1).unwrap().iter().zip(0..).all(|(c, n)| *c == f64::from(n)));
    assert_eq!(cells.width(), 16_384);
    let long = |text: String| [table("t", vec![Column::text("t", "", [text])])];
    assert!(written(&long("é".repeat(32_767)), &[0]).is_ok());

    for (outcome, cause) in [
        (written(&wide(16_385), &[0]), "16,385 columns, and Excel holds at most 16,384"),
        (written(&wide(1), &vec![0; 1_048_576]), "1,048,576 rows"),
        (written(&long("𝛼".repeat(16_384)), &[0]), "32,768 characters in one cell"),
    ] {
        let message = outcome.err().unwrap().to_string();
        assert!(message.contains(cause) && message.contains("\"Things\""), "{message}");
    }
}

//! Tables as CSV, read back by another reader.

use ogive::data::{Column, Expression, NumberStyle, RowKind, Table};
use ogive::math::Matrix;

fn written(table: &Table, rows: &[usize]) -> String {
    let mut text = Vec::new();
    table.write_csv(rows, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn text_is_quoted_only_where_it_has_to_be() {
    let names = Column::text("a,b", "", ["plain", "say \"no\"", "two\nlines", "", "=1+1"]);
    let numbers = [3.0, f64::NAN, f64::INFINITY, -20.0, 0.5];
    let columns = vec![names, Column::numbers("n", "", NumberStyle::Integer, numbers)];
    assert_eq!(
        written(&Table::new("t", "", RowKind::Other, columns), &[0, 1, 2, 3, 4]),
        "\"a,b\",n\nplain,3\n\"say \"\"no\"\"\",NA\n\"two\nlines\",Inf\n,-20\n'=1+1,0.5\n"
    );
}

#[test]
fn a_lone_empty_cell_is_no_blank_line() {
    let table = Table::new("t", "", RowKind::Other, vec![Column::text("a", "", ["", "x"])]);
    assert_eq!(written(&table, &[0, 1]), "a\n\"\"\nx\n");
    assert_eq!(written(&table, &[]), "a\n");
}

fn matrix(genes: usize, samples: usize) -> Expression {
    let ids = |prefix: &str, count| (0..count).map(|index| format!("{prefix}{index}")).collect();
    let values = (0..genes * samples).map(|index| index as f64 / 7.0).collect();
    Expression::new(ids("g", genes), ids("s", samples), Matrix::new(genes, samples, values))
}

#[test]
fn a_matrix_of_several_batches_keeps_its_order_and_every_digit() {
    let expression = matrix(3500, 100);
    let rows: Vec<usize> = (0..3500).rev().collect();
    let text = written(&Table::of_expression("t", "", &expression), &rows);
    let records: Vec<_> = csv::Reader::from_reader(text.as_bytes()).into_records().collect();
    assert_eq!(records.len(), rows.len());
    for (record, row) in records.into_iter().map(Result::unwrap).zip(rows) {
        let values: Vec<f64> = record.iter().skip(1).map(|cell| cell.parse().unwrap()).collect();
        assert_eq!(
            (&record[0], &values[..]),
            (&*expression.genes[row], expression.values.row(row))
        );
    }
}

#[test]
fn a_matrix_is_the_same_after_crossing_to_the_page() {
    let table = Table::of_expression("t", "", &matrix(150, 70));
    let crossed: Table = serde_json::from_str(&serde_json::to_string(&table).unwrap()).unwrap();
    let rows: Vec<usize> = (0..150).collect();
    assert_eq!(written(&crossed, &rows), written(&table, &rows));
}

//! The same matrix, saved in the ways that programs and people save it.

use std::fmt::Write;

use rand::RngExt;

use super::files::*;
use crate::support::{job, on_threads};

#[test]
fn any_separator_line_end_or_quoting() {
    let quoted = MATRIX.trim_end().replace(',', "\",\"").replace('\n', "\"\n\"");
    for text in [
        MATRIX.replace(',', "\t"),
        MATRIX.replace(',', ";"),
        MATRIX.replace(',', "|"),
        MATRIX.replace(',', " "),
        MATRIX.replace(',', "   "),
        MATRIX.replace(',', " , "),
        MATRIX.replace(',', ";").replace('.', ","),
        MATRIX.replace(',', "\t").replace('.', ","),
        MATRIX.replace('\n', "\r\n"),
        MATRIX.replace('\n', "\r"),
        MATRIX.replace('\n', ",\n"),
        MATRIX.replace('\n', "\n\n,,,\n"),
        MATRIX.replace('-', "\u{2212}"),
        MATRIX.replace("2.25", "２．２５"),
        MATRIX.replace("2.25", "2.25E+00"),
        MATRIX.trim_end().into(),
        format!("\"{quoted}\""),
    ] {
        println!("{text:?}");
        file("m.txt", text).is_the_matrix();
    }
}

#[test]
fn the_corner_may_be_empty_or_left_out() {
    file("m.csv", MATRIX.replace("gene,", ",")).is_the_matrix();
    file("m.csv", MATRIX.replace("gene,", "")).is_the_matrix();
    file("m.csv", format!("#{MATRIX}")).is_the_matrix();
}

#[test]
fn titles_comments_totals_and_notes_are_set_aside() {
    let text =
        format!("Liver study\nExported in March\n\n# v2\n{MATRIX}Total,13,15.75,5.25\nBy hand\n");
    (file("m.csv", text).is_the_matrix())
        .notes(&["above the table", "Liver study"])
        .notes(&["totals", "Total"])
        .notes(&["notes", "By hand"]);
    file("m.csv", format!("sep=,\n{MATRIX}")).is_the_matrix();
    file("m.csv", format!("```csv\n{MATRIX}```\n")).is_the_matrix();
    file("m.csv", MATRIX.replace("MYC", "gene,A,B,C\nMYC")).is_the_matrix();
}

#[test]
fn any_encoding_with_or_without_gzip() {
    let text = "gene,Contrôle é,Traité à\nTP53,1.5,2.5\n";
    let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    for bytes in [
        text.as_bytes().to_vec(),
        format!("\u{feff}{text}").into_bytes(),
        units().flat_map(u16::to_le_bytes).collect(),
        units().flat_map(u16::to_be_bytes).collect(),
        encoding_rs::WINDOWS_1252.encode(text).0.into_owned(),
    ] {
        file("m.csv", &bytes).holds("TP53", "Contrôle é,Traité à", &[1.5, 2.5]);
        file("m.gz", gzip(&bytes)).holds("TP53", "Contrôle é,Traité à", &[1.5, 2.5]);
    }
    let (start, end) = MATRIX.split_at(20);
    file("m.bgz", [gzip(start), gzip(end)].concat()).is_the_matrix();
}

#[test]
fn thousands_separators_are_read_or_asked_about() {
    file("m.txt", "gene\tA\tB\nTP53\t1,234.5\t12 345\n").holds("TP53", "A,B", &[1234.5, 12345.0]);
    let doubtful = [("m.txt", "gene\tA\tB\nTP53\t1,234\t5,678\n")];
    files(&doubtful).is_refused(&["\"1,234\"", "decimal:m.txt"]);
    choosing(&doubtful, &[("decimal:m.txt", "point")]).holds("TP53", "A,B", &[1234.0, 5678.0]);
    choosing(&doubtful, &[("decimal:m.txt", "comma")]).holds("TP53", "A,B", &[1.234, 5.678]);
}

/// Long enough for several blocks, with numbers of every length on either side of the point.
#[test]
fn values_equal_the_standard_parser_to_the_bit() {
    let mut random = job().random("digits", 0);
    let (rows, columns) = (4000, 200);
    let mut text: String = (0..columns).map(|sample| format!(",S{sample}")).collect();
    let mut expected = Vec::new();
    for row in 0..rows {
        write!(text, "\r\ng{row}").unwrap();
        for _ in 0..columns {
            let mut cell = String::from(if random.random_bool(0.3) { "-" } else { "" });
            let (whole, places) = (random.random_range(1..=10), random.random_range(0..=10));
            for position in 0..whole + places {
                cell.extend((position == whole).then_some('.'));
                cell.push(random.random_range('0'..='9'));
            }
            cell.push_str(if random.random_bool(0.02) { "e-3" } else { "" });
            expected.push(cell.parse::<f64>().unwrap().to_bits());
            write!(text, ",{cell}").unwrap();
        }
    }
    assert!(text.len() > 8 << 20);
    for (threads, text) in [(1, &text), (3, &text.replace(',', ";").replace('.', ","))] {
        let loaded = on_threads(threads, || file("m.csv", text));
        let values = loaded.expression().values.values();
        assert!(values.iter().map(|value| value.to_bits()).eq(expected.iter().copied()));
        assert_eq!(loaded.expression().genes[rows - 1], "g3999");
    }
    file("m.csv", text + "x").is_refused(&["line 4001, column 201"]);
}

//! A file that cannot be read gets a message with the place, the cause and the remedy.

use super::files::*;

#[test]
fn text_among_the_values() {
    file("m.csv", MATRIX.replace("5.5", "high").replace('\n', "\r\n\r\n")).is_refused(&[
        "m.csv, line 5, column 3 (B)",
        "\"high\"",
        "write NA",
    ]);
}

#[test]
fn an_unquoted_comma_shifts_a_row() {
    let text = "gene,description,A,B\ng,ligase,1,2\nh,kinase, putative,3,4\ni,other,5,6\n";
    file("m.csv", text).is_refused(&["Line 3", "5 fields where 4", "quotes"]);
    let sheet = "id,site,age\nA,lung,61\nB,lung, left,48\nC,skin,70\n";
    with_sheet("A,B,C", sheet, &[]).is_refused(&["Line 3", "4 fields where 3"]);
}

#[test]
fn a_file_that_was_cut_short() {
    file("m.csv", &MATRIX[..MATRIX.len() - 3]).is_refused(&["Line 4", "3 fields where 4", "whole"]);
    let zipped = gzip(MATRIX);
    file("m.csv.gz", &zipped[..zipped.len() - 12]).is_refused(&["m.csv.gz", "cut short"]);
    let book = workbook(&[("S", sheet_xml(MATRIX))]);
    file("b.xlsx", &book[..book.len() / 2]).is_refused(&["b.xlsx", "save it again"]);
}

#[test]
fn no_header_no_ids_or_no_rows() {
    file("m.csv", MATRIX.split_once('\n').unwrap().1).is_refused(&["no header", "line 1"]);
    file("m.csv", "A,B,C\n1.5,2,3\n4.5,5,6\n").is_refused(&["no column of gene ids"]);
    file("m.csv", "WT1,WT2,KO1\n87,20,3\n41,5,6\n").is_refused(&["no column of gene ids"]);
    file("m.csv", "gene,A,B\n").is_refused(&["no rows"]);
    file("m.csv", " \n\n").is_refused(&["is empty"]);
    file("m.rds", b"X\n\0\0\0\x03").is_refused(&["not a table", "CSV"]);
}

#[test]
fn two_matrices_that_do_not_belong_together() {
    files(&[("a.csv", MATRIX), ("b.csv", MATRIX)]).is_refused(&["b.csv", "sample \"A\""]);
    files(&[("a.csv", MATRIX), ("b.csv", "gene,D,E\nu,1,2\n")]).is_refused(&["share few genes"]);
}

#[test]
fn a_choice_that_does_not_exist() {
    let input = [("m.csv", MATRIX)];
    choosing(&input, &[("samples-in:m.csv", "both")]).is_refused(&["\"both\"", "columns or rows"]);
    choosing(&input, &[("colour", "red")]).is_refused(&["\"colour\"", "role:m.csv"]);
}

#[test]
fn a_sample_with_more_words_than_numbers_is_not_dropped() {
    file("m.csv", "gene,A,B,C\ng,1,<LOD,3\nh,2,<LOD,4\ni,1,2,3\n").is_refused(&["line 2", "(B)"]);
}

#[test]
fn a_line_for_each_gene_and_sample() {
    let text = "gene,sample,value\nTP53,A,1.5\nTP53,B,2\nMYC,A,3\nMYC,B,4\n";
    file("m.csv", text).is_refused(&["one value on each line", "a column for each sample"]);
}

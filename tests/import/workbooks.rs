//! Excel workbooks.

use super::files::*;

#[test]
fn the_matrix_and_the_samples_are_found_among_the_sheets() {
    let book = workbook(&[
        ("Read me", sheet_xml("Exported in March")),
        ("Empty", String::new()),
        ("Values", sheet_xml(MATRIX)),
        ("Patients", sheet_xml("sample,group,seen\nC,x,@45000\nA,y,@45001\nB,x,#N/A")),
    ]);
    let loaded = file("b.xlsx", book);
    assert_eq!(loaded.is_the_matrix().labels("group"), "y,x,x");
    assert_eq!(loaded.labels("seen"), "2023-03-16,,2023-03-15");
}

#[test]
fn a_sheet_can_be_chosen() {
    let book = workbook(&[("Log", sheet_xml(MATRIX)), ("Raw", sheet_xml("gene,A,B\ng,100,200"))]);
    file("b.xlsx", &book).is_the_matrix().notes(&["Several sheets", "Raw"]);
    let choices = [("sheet:b.xlsx", "Raw")];
    choosing(&[("b.xlsx", book)], &choices).holds("g", "A,B", &[100.0, 200.0]);
}

#[test]
fn a_table_may_start_anywhere_and_messages_give_its_row() {
    let moved = format!("\n,,Liver study\n\n,,{}", MATRIX.replace('\n', "\n,,"));
    file("b.xlsx", workbook(&[("S", sheet_xml(&moved))])).is_the_matrix();
    file("b.xlsx", workbook(&[("S", sheet_xml(&moved.replace("5.5", "high")))])).is_refused(&[
        "sheet \"S\"",
        "line 6",
        "(B)",
        "\"high\"",
    ]);
}

#[test]
fn a_symbol_stored_as_a_date_is_restored() {
    let book = workbook(&[("S", sheet_xml("gene,A,B\nTP53,1,2\n@44446,3,4"))]);
    file("b.xlsx", book).holds("TP53,SEPTIN7", "A,B", &[1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn a_stray_cell_far_down_takes_no_room_for_the_cells_between() {
    let far = "<row r=\"1048576\"><c r=\"ZZ1048576\" t=\"inlineStr\"><is><t>x</t></is></c></row>";
    file("b.xlsx", workbook(&[("S", sheet_xml(MATRIX) + far)])).is_the_matrix();
}

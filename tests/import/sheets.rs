//! Joining sample sheets to the matrix, and the types of their columns.

use ogive::data::ColumnKind;

use super::files::*;

#[test]
fn samples_are_joined_by_id_and_the_unmatched_are_listed() {
    let loaded = with_sheet("P1,P2,P3", "group,id\nz,P9\ny,P3\nx,P1\n", &[]);
    assert_eq!(loaded.labels("group"), "x,,y");
    loaded.notes(&["no row", "P2"]).notes(&["not in the matrix", "P9"]);
    with_sheet("P1,P2", "id,group\nQ1,x\nQ2,y\n", &[]).is_refused(&["P1 and P2", "Q1 and Q2"]);
}

#[test]
fn invisible_spaces_are_trimmed_and_noted() {
    let loaded = with_sheet("P1,P2", "id,group\nP1 ,x\nP2\u{a0},y\n", &[]);
    assert_eq!(loaded.notes(&["trimmed", "P1", "P2"]).labels("group"), "x,y");
}

#[test]
fn an_accent_is_the_same_however_it_was_typed() {
    let loaded = with_sheet("P1,P2", "id,group\nP1,trait\u{e9}\nP2,traite\u{301}\n", &[]);
    assert_eq!(loaded.labels("group"), "traité,traité");
}

#[test]
fn rewritten_ids_match_and_different_ones_do_not() {
    for (samples, first, second) in [
        ("MCL1.DG,MCL1.DH", "MCL1-DG", "mcl1 dh"),
        ("X101,X102", "101", "102"),
        ("007,008", "7", "8"),
        ("A_L002_R1,B_L002_R1", "A", "B"),
        ("A,B", "fastq/A.fastq.gz", "fastq/B.fastq.gz"),
        ("TCGA.ZZ.0001.01A.11R,TCGA.ZZ.0002.03A.11R", "TCGA-ZZ-0001-01", "tcga-zz-0002"),
    ] {
        let loaded = with_sheet(samples, &format!("id,group\n{second},y\n{first},x\n"), &[]);
        assert_eq!(loaded.labels("group"), "x,y", "{samples}");
    }
    let loaded = with_sheet("S10,1_12,S2", "id,group\nS1,x\n11_2,y\nS2,z\n", &[]);
    assert_eq!(loaded.labels("group"), ",,z");
}

#[test]
fn a_sheet_may_have_a_title_lie_on_its_side_or_lack_a_name() {
    for sheet in [
        "Liver study\n\nid;group;age\n;;\nB;y;48,5\nA;x;61\nC;x;70\n",
        "id,A,B,C\ngroup,x,y,x\nage,61,48.5,70\n",
        "\"group\" \"age\"\n\"A\" \"x\" 61\n\"B\" \"y\" 48.5\n\"C\" \"x\" 70\n",
    ] {
        let loaded = with_sheet("A,B,C", sheet, &[]);
        assert_eq!([loaded.labels("group"), loaded.labels("age")], ["x,y,x", "61,48.5,70"]);
    }
}

#[test]
fn rows_with_one_id_that_disagree_give_a_missing_value() {
    let loaded = with_sheet("A,B", "id,group,age\nA,x,61\nA,y,61\nB,y,48\n", &[]);
    assert_eq!([loaded.labels("group"), loaded.labels("age")], [",y", "61,48"]);
    loaded.notes(&["disagree", "group of A"]);
}

#[test]
fn columns_get_a_type_that_can_be_changed() {
    let sheet = "id,batch,tumorstage,age,time point,seen\nA,1,1,61,7d,2020-01-31\n\
        B,2,3,NA,ctrl,3 Feb 2020\nC,3,3,48,7d,\nD,1,4,52,ctrl,2020/03/01\n";
    let loaded = with_sheet("A,B,C,D", sheet, &[]);
    let kinds: Vec<_> = loaded.data().sheet.columns.iter().map(|column| column.kind).collect();
    use ColumnKind::*;
    assert_eq!(kinds, [Text, Category, Category, Number, Category, Date]);
    assert_eq!(loaded.column("time point").as_factor().levels, ["7d", "ctrl"]);
    assert_eq!(loaded.labels("seen"), "2020-01-31,2020-02-03,,2020-03-01");
    let changed = with_sheet("A,B,C,D", sheet, &[("type:batch", "number")]);
    assert_eq!(changed.column("batch").kind, Number);
}

#[test]
fn words_among_numbers_are_pointed_out() {
    let sheet = "id,age,dose\nA,61,none\nB,48,1\nC,>89,2\nD,52,2\nE,70,4\n";
    let loaded = with_sheet("A,B,C,D,E", sheet, &[]);
    loaded.notes(&["\"age\"", ">89"]).notes(&["missing in \"dose\"", "none"]);
    assert_refused(loaded.column("age").as_numbers(), &["\">89\""]);
}

#[test]
fn letter_case_does_not_split_a_group_but_tells_genotypes_apart() {
    let loaded = with_sheet("A,B,C", "id,arm,snp\nA,Drug,AA\nB,drug,Aa\nC,Drug,aa\n", &[]);
    assert_eq!([loaded.labels("arm"), loaded.labels("snp")], ["Drug,Drug,Drug", "AA,Aa,aa"]);
}

#[test]
fn groups_guessed_from_names_can_be_edited_and_yield_to_a_sheet() {
    let input = [("m.csv", "gene,T3,T41,T108,C007,C2\ng,1,2,3,4,5\n")];
    assert_eq!(files(&input).notes(&["guessed"]).labels("group"), "T,T,T,C,C");
    assert_eq!(choosing(&input, &[("group:T41", "C")]).labels("group"), "T,C,T,C,C");
    let sheet = "id,group\nT3,a\nT41,b\nT108,a\nC007,b\nC2,a\n";
    assert_eq!(with_sheet("T3,T41,T108,C007,C2", sheet, &[]).labels("group"), "a,b,a,b,a");
}

#[test]
fn codes_with_a_decimal_point_are_still_groups() {
    let loaded = with_sheet("A,B,C", "id,batch,smoker\nA,1.0,0.0\nB,2.0,1.0\nC,,\n", &[]);
    assert_eq!(
        [loaded.column("batch").kind, loaded.column("smoker").kind],
        [ColumnKind::Category; 2]
    );
}

#[test]
fn points_that_may_group_thousands_are_asked_about() {
    let sheet = "id;days\nA;733\nB;1.066\n";
    let open = with_sheet("A,B", sheet, &[]);
    assert_refused(open.column("days").as_numbers(), &["\"1.066\"", "decimal:days"]);
    assert_eq!(with_sheet("A,B", sheet, &[("decimal:days", "comma")]).labels("days"), "733,1066");
    let shown = with_sheet("A,B", "id;days;kg\nA;733;60,5\nB;1.066;71\n", &[]);
    assert_eq!(shown.labels("days"), "733,1066");
    assert_eq!(with_sheet("A,B", "id,x\nA,2.125\nB,1.066\n", &[]).labels("x"), "2.125,1.066");
}

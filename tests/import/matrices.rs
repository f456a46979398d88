//! Ids, missing values, annotation, orientation and scale.

use ogive::data::Scale;
use ogive::import::Role;
use serde_json::json;

use super::files::*;
use crate::support::prepared;

const NAN: f64 = f64::NAN;

#[test]
fn a_repeated_sample_stops_until_it_is_renamed_or_summed() {
    let input = [("m.csv", "gene,A,A,B\ng,1,9,5\n")];
    files(&input).is_refused(&["1 and 2", "\"A\"", "rename", "sum"]);
    choosing(&input, &[("repeated-samples:m.csv", "sum")]).holds("g", "A,B", &[10.0, 5.0]);
    choosing(&input, &[("repeated-samples:m.csv", "rename")]).holds(
        "g",
        "A,A (2),B",
        &[1., 9., 5.],
    );
}

#[test]
fn repeated_genes_merge_alike_in_any_order() {
    for rows in ["TP53,1.5,2\nMYC,5,6\nTP53,2.5,6\n", "TP53,2.5,6\nTP53,1.5,2\nMYC,5,6\n"] {
        let data = prepared(file("m.csv", format!("gene,A,B\n{rows}")).data(), json!({})).unwrap();
        assert_eq!(data.expression.genes.len(), 2);
        assert_eq!(
            data.expression.values.row(data.expression.find_gene("TP53").unwrap()),
            [2., 4.]
        );
        assert!(data.steps.iter().any(|step| step.items.iter().any(|item| item.contains("TP53"))));
    }
}

#[test]
fn symbols_that_became_dates_are_restored_or_kept_apart() {
    let input = [("m.csv", "gene,A,B\nTP53,1,2\n7-Sep,3,4\n1-Mar,5,6\n1-Mar,7,8\n")];
    let values = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0];
    (files(&input).holds("TP53,SEPTIN7,1-Mar,1-Mar (2)", "A,B", &values))
        .notes(&["7-Sep is SEPTIN7", "MARCHF1 or MTARC1"]);
    choosing(&input, &[("date-symbols:m.csv", "keep")]).holds(
        "TP53,7-Sep,1-Mar,1-Mar (2)",
        "A,B",
        &values,
    );
}

#[test]
fn missing_values_are_counted_and_never_zero() {
    for marker in ["NA", "NaN", "#N/A", "", "null", "-"] {
        let loaded = file("m.csv", format!("gene,A,B,C\ng,1,{marker},3\nh,4,5,6\n"));
        loaded
            .holds("g,h", "A,B,C", &[1.0, NAN, 3.0, 4.0, 5.0, 6.0])
            .notes(&["missing", "1 value"]);
    }
    let loaded = file("m.csv", "gene,A,B\ng,1,-Inf\nh,4,5\n");
    loaded.holds("g,h", "A,B", &[1.0, NAN, 4.0, 5.0]).notes(&["infinite", "1 value"]);
}

#[test]
fn a_gene_may_be_called_na() {
    file("m.csv", "gene,A,B\nNA,1,2\nnan,3,4\n").holds("NA,nan", "A,B", &[1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn ensembl_versions_go_and_other_dots_stay() {
    let text = "gene,A,B\nENSG00000182378.15,1,2\nENSG00000182378.15_PAR_Y,0,0\nAC004556.1,3,4\n";
    (file("m.csv", text).holds("ENSG00000182378,AC004556.1", "A,B", &[1.0, 2.0, 3.0, 4.0]))
        .notes(&["Y copies", "ENSG00000182378.15_PAR_Y"]);
}

#[test]
fn annotation_never_becomes_a_sample() {
    let text = "Symbol,Entrez_Gene_Id,Description,Start,Length,A,B,Mean\n\
        TP53,7157,\"tumour protein, p53\",7661779,2512,1,3,2\nMYC,4609,myc,127735434,4518,5,7,6\n";
    (file("m.csv", text).holds("TP53,MYC", "A,B", &[1.0, 3.0, 5.0, 7.0])).notes(&[
        "not being samples",
        "Entrez_Gene_Id",
        "Length",
        "Mean",
    ]);
    let by_entrez = choosing(&[("m.csv", text)], &[("ids:m.csv", "Entrez_Gene_Id")]);
    by_entrez.holds("7157,4609", "A,B", &[1.0, 3.0, 5.0, 7.0]);
    file("m.csv", ",gene,A,B\n1,TP53,1,3\n2,MYC,5,7\n").holds("TP53,MYC", "A,B", &[1., 3., 5., 7.]);
    file("m.csv", "gene,101,102\nTP53,1,3\nMYC,5,7\n").holds(
        "TP53,MYC",
        "101,102",
        &[1., 3., 5., 7.],
    );
}

#[test]
fn row_numbers_and_summaries_are_no_samples() {
    let values = [1.0, 3.0, 5.0, 7.0];
    for name in ["No.", "S/N", "Order"] {
        let text = format!("{name},Gene,A,B\n1,TP53,1,3\n2,MYC,5,7\n");
        file("m.csv", text).holds("TP53,MYC", "A,B", &values);
    }
    for names in ["Max,CV", "Mean tumour,SD tumour", "log2FC (T/N),p-value T vs N"] {
        let text = format!("Gene,A,B,{names}\nTP53,1,3,2,2\nMYC,5,7,6,6\n");
        file("m.csv", text).holds("TP53,MYC", "A,B", &values).notes(&["not being samples"]);
    }
    for names in ["Mean tumour,Mean normal", "SD_a,SD_b", "30 min,60 min"] {
        file("m.csv", format!("Gene,{names}\nTP53,1,3\nMYC,5,7\n"))
            .holds("TP53,MYC", names, &values);
    }
}

#[test]
fn samples_may_be_in_rows() {
    let loaded =
        file("m.csv", "sample,group,TP53,EGFR,MYC\nA,x,1.5,4,7.5\nB,y,2.25,5.5,8\nC,x,3,-6.75,9\n");
    assert_eq!(loaded.is_the_matrix().labels("group"), "x,y,x");
    let flipped =
        choosing(&[("m.csv", "gene,A,B\ng,1,2\nh,3,4\n")], &[("samples-in:m.csv", "rows")]);
    flipped.holds("A,B", "g,h", &[1.0, 3.0, 2.0, 4.0]);
}

#[test]
fn the_scale_follows_from_the_values_or_is_left_open() {
    for (rows, scale) in [
        ("g,0,251\nh,1200,17", Some(Scale::Counts)),
        ("g,10.4,0\nh,251.7,12\ni,3,90", Some(Scale::Counts)),
        ("g,400000,999000\nh,600000,1000", Some(Scale::Linear)),
        ("g,35.2,210.9\nh,1800.4,17.1", Some(Scale::Linear)),
        ("g,10.2,8.1\nh,3.3,12.9", Some(Scale::Log)),
        ("g,-1.2,0.4\nh,2.2,-0.3", Some(Scale::Log)),
        ("g,10,10\nh,8,8", None),
    ] {
        assert_eq!(file("m.csv", format!("gene,A,B\n{rows}")).data().scale.scale, scale, "{rows}");
    }
    let estimated = file("counts.csv", "gene,A,B,C\ng,10.4,0,251.7\n");
    assert_eq!(
        estimated.holds("g", "A,B,C", &[10.4, 0.0, 251.7]).data().scale.scale,
        Some(Scale::Counts)
    );
}

#[test]
fn roles_are_recognised_in_any_order_and_can_be_changed() {
    let input = [
        ("a.txt", "sample\tgroup\nC\tx\nA\ty\nB\tx\n"),
        ("b.gmt", "S\tna\tTP53\tMYC\n"),
        ("c.txt", MATRIX),
        ("d.txt", "TP53\t-1.5\nMYC\t2\n"),
        ("e.pdf", "%PDF-1.4"),
    ];
    let loaded = files(&input);
    let roles: Vec<_> = loaded.review.files.iter().map(|file| file.role).collect();
    assert_eq!(
        roles,
        [Some(Role::Samples), Some(Role::Sets), Some(Role::Expression), Some(Role::Ranks), None]
    );
    assert_eq!(loaded.is_the_matrix().notes(&["e.pdf"]).labels("group"), "y,x,x");
    assert!(choosing(&input, &[("role:d.txt", "none")]).data().ranks.is_none());
}

#[test]
fn one_of_several_measures_is_used_for_every_sample() {
    let input = [("m.csv", "gene,A_fpkm,B_fpkm,A_count,B_count\ng,3.1,4.2,100,200\n")];
    files(&input).holds("g", "A,B", &[100.0, 200.0]);
    let fpkm = choosing(&input, &[("values", "fpkm")]);
    assert_eq!(fpkm.holds("g", "A,B", &[3.1, 4.2]).data().scale.scale, Some(Scale::Linear));
    for header in [
        "A,Detection Pval,B,Detection Pval",
        "A.AVG_Signal,A.Detection Pval,B.AVG_Signal,B.Detection Pval",
    ] {
        let loaded = file("m.csv", format!("ID_REF,{header}\nILMN_1,100.5,0.01,200.5,0.2\n"));
        loaded.holds("ILMN_1", "A,B", &[100.5, 200.5]);
    }
}

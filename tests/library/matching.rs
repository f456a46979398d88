use std::sync::Arc;

use ogive::analysis::parts::sets::{MatchedSets, SetOptions, SetResults};
use ogive::analysis::{Context, describe_options};
use ogive::data::{Dataset, Level};
use ogive::error::Result;
use ogive::import::{Limits, Source};
use ogive::library::Collection;
use serde_json::{Value, json};

use super::support::{job, prepared};
use super::{cohort, notice, numbered, with_sets, words};

fn matched(dataset: &Dataset, options: Value, attached: &[Source]) -> Result<MatchedSets> {
    let data = Arc::new(prepared(dataset, json!({}))?);
    let (dataset, genes) = (Arc::new(dataset.clone()), data.expression.genes.clone());
    let context = Context { dataset, prepared: Some(data), attached, limits: Limits::BROWSER };
    serde_json::from_value::<SetOptions>(options).unwrap().matched(&context, &genes, &job())
}

fn own(genes: &str, set: &str) -> Result<MatchedSets> {
    matched(&with_sets(cohort(&words(genes)), &[words(set)]), json!({}), &[])
}

/// TP53, MDM2, ACTB and CDKN1A.
const NAMINGS: [&str; 6] = [
    "TP53 MDM2 ACTB CDKN1A",
    "7157 4193 60 1026",
    "ENSG00000141510.18 ENSG00000135679.2 ENSG00000075624.1 ENSG00000124762.9",
    "Trp53 Mdm2 Actb Cdkn1a",
    "22059 17246 11461 12575",
    "ENSMUSG00000059552 ENSMUSG00000020184 ENSMUSG00000029580 ENSMUSG00000023067",
];

#[test]
fn the_option_offers_every_collection() {
    let offered = describe_options::<SetOptions>().remove(0).built_in;
    let offered: Vec<_> = offered.iter().map(|choice| (&*choice.value, &*choice.label)).collect();
    assert_eq!(offered, Collection::ALL.map(|collection| (collection.id(), collection.title())));
}

#[test]
fn built_in_sets_match_every_kind_of_id() {
    for genes in NAMINGS {
        let sets = matched(&cohort(&words(genes)), json!({}), &[]).unwrap();
        assert_eq!(sets.members[sets.find("hallmark_p53_pathway").unwrap()], [0, 1, 3], "{genes}");
        assert!(sets.methods.contains("Hallmark") && sets.methods.contains("MSigDB 7.5.1"));
    }
}

#[test]
fn own_sets_are_mapped_between_all_kinds_of_id() {
    for genes in NAMINGS {
        for naming in NAMINGS {
            let set = [0, 1, 3].map(|gene| words(naming)[gene].clone()).join(" ");
            assert_eq!(own(genes, &set).unwrap().members, [[0, 1, 3]], "{set} in {genes}");
        }
    }
}

#[test]
fn ids_of_one_kind_are_matched_as_they_are() {
    assert_eq!(own("SEPT7 MYC EGFR KRAS", "SEPTIN7 MYC egfr").unwrap().members, [[1, 2]]);
    // Two genes of the fly.
    assert_eq!(own("Dl dl wg hh", "dl wg").unwrap().members, [[1, 2]]);
}

#[test]
fn a_gene_with_a_y_copy_is_mapped_once_and_reported() {
    let genes = "ENSG00000182378.15_PAR_Y ENSG00000182378.15 ENSG00000141510.18 ENSG00000075624.1";
    let sets = own(genes, "PLCXD1 TP53").unwrap();
    assert_eq!(sets.members, [[1, 2]]);
    assert_eq!(sets.stand_ins, [1, 1, 2, 3]);
    assert!(notice(&sets.notices, "counts once").items[0].starts_with("ENSG00000182378.15_PAR_Y"));
}

#[test]
fn a_current_symbol_is_preferred_to_a_higher_alias() {
    let sets = own("TP53 LFS1 MDM2 ACTB", "7157 4193").unwrap();
    assert_eq!(sets.members, [[0, 2]]);
}

#[test]
fn no_overlap_gives_ids_from_both_sides() {
    let probes = "1007_s_at 1053_at 117_at";
    let message = own(probes, "TP53 MDM2").unwrap_err().to_string();
    for part in ["None of the 2 genes", "TP53 and MDM2", "1007_s_at", "probe table"] {
        assert!(message.contains(part), "{message}");
    }
    let message = matched(&cohort(&numbered("", 1..=900)), json!({}), &[]).unwrap_err().to_string();
    assert!(message.contains("genes in the Hallmark sets") && message.contains("301"), "{message}");
}

#[test]
fn poor_overlap_is_a_warning_with_the_count() {
    let sets = [numbered("g", 1..=20), numbered("other", 1..=400)];
    let sets = matched(&with_sets(cohort(&numbered("g", 1..=300)), &sets), json!({}), &[]).unwrap();
    assert_eq!(notice(&sets.notices, "Only 20 of the 420 genes").level, Level::Warning);
}

#[test]
fn sets_are_skipped_with_a_reason() {
    let panel = numbered("g", 1..=20);
    let sets = [panel.clone(), numbered("g", 1..=15), numbered("g", 1..=3), numbered("g", 1..=19)];
    let dataset = with_sets(cohort(&panel), &sets);
    let sets = matched(&dataset, json!({ "max_size": 18 }), &[]).unwrap();
    assert_eq!(sets.names, ["set2"]);
    assert_eq!(notice(&sets.notices, "every gene").items, ["set1 (20)"]);
    assert_eq!(notice(&sets.notices, "fewer than 15").items, ["set3 (3)"]);
    assert_eq!(notice(&sets.notices, "more than 18").items, ["set4 (19)"]);

    let refusal = |sizes| matched(&dataset, sizes, &[]).unwrap_err().to_string();
    assert!(refusal(json!({ "min_size": 9, "max_size": 8 })).contains("above the largest"));
    assert!(refusal(json!({ "min_size": 4, "max_size": 8 })).contains("4 to 8 genes"));
    let alone = own(&panel.join(" "), &panel.join(" ")).unwrap_err().to_string();
    assert!(alone.contains("set1 holds every one of the 20 genes"), "{alone}");
}

#[test]
fn probes_take_their_genes_from_a_table() {
    let table = "title\tID\tsymbol\nx\tp1\tTP53\nx\tp2\tTP53\ny\tp3\tMDM2\n\
        z\tp4\tCDKN1A /// ACTB\nw\tp5\t---\n";
    let files = [
        Source::from_bytes("platform.txt", table.as_bytes(), None),
        Source::from_bytes("p53.gmt", b"p53\tabout\t7157\t4193\t1026\n", None),
    ];
    let options = json!({ "probes": "platform.txt", "sets": "p53.gmt" });
    let sets = matched(&cohort(&numbered("p", 1..=5)), options.clone(), &files).unwrap();
    assert_eq!(sets.members, [[1, 2]]);
    assert_eq!(notice(&sets.notices, "several genes").items, ["p4"]);

    let message = matched(&cohort(&words("q1 q2")), options, &files).unwrap_err().to_string();
    assert!(message.contains("q1 and q2") && message.contains("platform.txt"), "{message}");
}

#[test]
fn sets_that_share_their_genes_and_direction_are_grouped() {
    let ranges = [1..=40, 1..=20, 36..=75, 2..=41, 3..=42, 50..=70];
    let sets = ranges.map(|genes| numbered("g", genes));
    let sets = matched(&with_sets(cohort(&numbered("g", 1..=99)), &sets), json!({}), &[]).unwrap();
    let p_values = [0.002, 0.001, 0.003, 0.004, 0.5, f64::NAN];
    let scores = [1.0, 1.0, 1.0, -1.0, 1.0, f64::NAN];
    let results =
        SetResults { sets: &sets, scores: &scores, p_values: &p_values, q_values: &p_values };
    assert_eq!(results.order(), [1, 0, 2, 3, 4, 5]);
    assert_eq!(results.groups(0.05).leaders, [Some(1), Some(1), Some(2), Some(3), None, None]);
}

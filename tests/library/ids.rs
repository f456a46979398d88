use std::collections::BTreeSet;

use ogive::library::{Collection, Finder, Found, IdKind, Naming, Species, symbols};

use super::support::{numbers, reference};
use super::{cohort, numbered, words};

#[test]
fn collections_hold_what_msigdbr_lists() {
    let expected = &reference("library")["human"];
    for collection in Collection::ALL {
        let (sets, expected) = (collection.sets().unwrap(), &expected[collection.id()]);
        assert_eq!(expected["sets"], sets.len());
        assert_eq!(expected["members"], sets.iter().map(|set| set.genes.len()).sum::<usize>());
        assert!(sets.iter().all(|set| !set.description.is_empty()));
        assert!(!sets.iter().any(|set| set.name.starts_with("KEGG")));
    }
}

#[test]
fn mouse_sets_are_those_of_msigdbr() {
    let (mouse, expected) = (Species::Mouse.genes().unwrap(), reference("library"));
    let orthologues = Species::Human.counterparts(Species::Mouse).unwrap();
    for (name, entrez) in expected["mouse_hallmark"].as_object().unwrap() {
        let sets = Collection::Hallmark.sets().unwrap();
        let human = &sets.iter().find(|set| set.name == name).unwrap().genes;
        let own = human.iter().flat_map(|&gene| &orthologues[gene as usize]);
        let theirs = numbers(entrez).into_iter().map(|id| mouse.meaning(&id.to_string()).gene());
        assert_eq!(
            own.map(|&gene| mouse.symbol(gene)).collect::<BTreeSet<_>>(),
            theirs.map(|gene| mouse.symbol(gene.unwrap())).collect()
        );
    }
}

#[test]
fn species_and_kind_are_recognised() {
    for (ids, species, kind) in [
        ("TP53 EGFR C1orf112", Species::Human, IdKind::Symbol),
        ("Trp53 Egfr 0610009B22Rik", Species::Mouse, IdKind::Symbol),
        ("7157 1956 4609", Species::Human, IdKind::Entrez),
        ("22059 13649 17869", Species::Mouse, IdKind::Entrez),
        ("ENSG00000141510.18 ENSG00000146648 ERCC-00002", Species::Human, IdKind::Ensembl),
        ("ENSMUSG00000059552.13", Species::Mouse, IdKind::Ensembl),
    ] {
        assert_eq!(Naming::of(&words(ids)), Ok(Some(Naming { species, kind })), "{ids}");
    }
}

#[test]
fn symbols_are_given_for_entrez_and_ensembl_ids_alone() {
    let ensembl =
        "ENSG00000141510.18 ENSG00000182378.15_PAR_Y ENSG00000182378_PAR_Y ENSG09999999999";
    assert_eq!(symbols(&words(ensembl)).unwrap(), ["TP53", "PLCXD1", "PLCXD1", ""]);
    assert_eq!(symbols(&words("22059 13649")).unwrap(), ["Trp53", "Egfr"]);
    for ids in ["TP53 EGFR", "1007_s_at 1053_at", "ENSRNOG00000010756", "7892501 7892502", ""] {
        assert_eq!(symbols(&words(ids)), None, "{ids}");
    }
    for rows in [10, 100, 5_000, 20_000, 60_000] {
        assert_eq!(symbols(&numbered("", 1..=rows)), None, "{rows} row numbers");
    }
}

#[test]
fn a_gene_is_found_by_any_of_its_names() {
    for ids in ["EGFR TP53", "1956 7157", "ENSG00000146648.1 ENSG00000141510.18"] {
        let expression = cohort(&words(ids)).expression.unwrap();
        for name in ["TP53", " tp53 ", "p53", "LFS1", "7157", "ensg00000141510"] {
            assert_eq!(expression.find_gene(name), Ok(1), "{name} in {ids}");
        }
        assert!(expression.find_gene("MYC").unwrap_err().to_string().contains("no gene"));
    }
    let (old, mouse) = (words("SEPT7 MYC"), words("13649 22059 235072"));
    assert_eq!(Finder::new(&old).find("SEPTIN7"), Found::Rows(vec![0]));
    assert_eq!(Finder::new(&mouse).find("TRP53"), Found::Rows(vec![1]));
    assert_eq!(Finder::new(&mouse).find("Sept7"), Found::Rows(vec![2]));
}

#[test]
fn an_ambiguous_name_is_never_guessed() {
    // Even when the data has only one of the genes that it may mean.
    let expression = cohort(&words("CDKN1A TP53")).expression.unwrap();
    let message = expression.find_gene("p21").unwrap_err().to_string();
    assert!(message.contains("alias of several genes") && message.contains("CDKN1A"), "{message}");

    let copies = cohort(&words("ENSG00000182378.15 ENSG00000182378.15_PAR_Y")).expression.unwrap();
    assert!(copies.find_gene("PLCXD1").unwrap_err().to_string().contains("several rows"));
}

#[test]
fn dots_in_other_ids_are_left_alone() {
    let ids = words("AC004556.1 AC004556.3 TP53");
    assert_eq!(Finder::new(&ids).find("ac004556.3"), Found::Rows(vec![1]));
    assert_eq!(Finder::new(&ids).find("AC004556"), Found::Nothing);
    assert_eq!(Finder::new(&ids).find("TP53.1"), Found::Nothing);
}

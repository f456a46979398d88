//! The words on how sets were matched.

use std::ops::RangeInclusive;

use super::ANY_SIZE;
use super::matching::{Matching, Skipped};
use super::source::{SetSource, file_name};
use crate::data::Notice;
use crate::data::option::FileName;
use crate::data::words::{count, counted, list, percent};
use crate::library::{Collection, Species};

const MSIGDB: &str = "Liberzon A, et al. (2011). Molecular signatures database (MSigDB) 3.0. \
    Bioinformatics 27, 1739-1740.";
const HALLMARK: &str = "Liberzon A, et al. (2015). The Molecular Signatures Database hallmark gene \
    set collection. Cell Systems 1, 417-425.";
const REACTOME: &str = "Gillespie M, et al. (2022). The Reactome pathway knowledgebase 2022. \
    Nucleic Acids Research 50, D687-D692.";
const WIKIPATHWAYS: &str = "Martens M, et al. (2021). WikiPathways: connecting communities. \
    Nucleic Acids Research 49, D613-D621.";
const GENE_ONTOLOGY: &str = "Ashburner M, et al. (2000). Gene Ontology: tool for the unification \
    of biology. Nature Genetics 25, 25-29.";
const HCOP: &str = "Yates B, et al. (2021). Updates to HCOP: the HGNC comparison of orthology \
    predictions tool. Briefings in Bioinformatics 22, bbab155.";

/// The citation in a sentence, and its reference.
fn paper(collection: Collection) -> (&'static str, &'static str) {
    match collection {
        Collection::Hallmark => ("Liberzon et al. 2015", HALLMARK),
        Collection::Reactome => ("Gillespie et al. 2022", REACTOME),
        Collection::WikiPathways => ("Martens et al. 2021", WIKIPATHWAYS),
        _ => ("Ashburner et al. 2000", GENE_ONTOLOGY),
    }
}

fn crosses_species(matching: &Matching) -> bool {
    matching.translation.is_some_and(|(sets, data)| sets.species != data.species)
}

fn stand_in(matching: &Matching) -> &'static str {
    match matching.has_levels {
        true => "the row with the highest mean expression",
        false => "the row whose id sorts first",
    }
}

fn poor_overlap(source: &SetSource, matching: &Matching, names: &[String]) -> String {
    let remedy = match source {
        SetSource::BuiltIn(..) => "The built-in sets take symbols, Entrez ids and Ensembl gene ids",
        SetSource::Own(_) => "Symbols, Entrez ids and Ensembl gene ids are mapped to each other",
    };
    format!(
        "{} of the {} in the {} sets {} in the data. The sets have ids such as {}, and the data \
         has ids such as {}. {remedy} for human and mouse. For probes or transcripts, add a \
         probe table; for another species, use sets with the same ids as the data.",
        if matching.found == 0 { "None".into() } else { format!("Only {}", count(matching.found)) },
        counted(matching.set_genes, "gene"),
        source.title(),
        if matching.found > 1 { "are" } else { "is" },
        list(&matching.examples, "and"),
        list(names.iter().step_by(names.len().div_ceil(3).max(1)), "and"),
    )
}

pub fn why_none(
    source: &SetSource,
    matching: &Matching,
    names: &[String],
    sizes: &RangeInclusive<usize>,
) -> String {
    let sets = 0..matching.members.len();
    let found = || matching.members.iter().map(Vec::len);
    if matching.is_poor() {
        poor_overlap(source, matching, names)
    } else if let Some(set) =
        sets.into_iter().find(|&set| matching.skipped(set, sizes) == Some(Skipped::HoldsAll))
        && sizes.contains(&matching.genes)
    {
        format!(
            "No set can be tested. {} holds every one of the {} in the data, which leaves none to \
             compare it with. Use data with more genes, or other sets.",
            source.name(set),
            counted(matching.genes, "gene")
        )
    } else {
        format!(
            "No set of {} has {} in the data: they have from {} to {}. Change the smallest or the \
             largest set size, or use other sets.",
            source.title(),
            size_words(sizes),
            count(found().min().unwrap_or(0)),
            count(found().max().unwrap_or(0)),
        )
    }
}

fn size_words(sizes: &RangeInclusive<usize>) -> String {
    match sizes.end() == ANY_SIZE.end() {
        true => format!("at least {}", counted(*sizes.start(), "gene")),
        false => format!("{} to {}", count(*sizes.start()), counted(*sizes.end(), "gene")),
    }
}

pub fn notices(
    source: &SetSource,
    matching: &Matching,
    ids: &[String],
    names: &[String],
    sizes: &RangeInclusive<usize>,
) -> Vec<Notice> {
    let mut notices = vec![if matching.is_poor() {
        Notice::warning(poor_overlap(source, matching, names))
    } else {
        let how = match (matching.translation, crosses_species(matching)) {
            (Some((_, data)), true) => format!(", as orthologues with {}", data.words()),
            (Some((_, data)), false) => format!(", as {}", data.words()),
            (None, _) => String::new(),
        };
        Notice::info(format!(
            "{} of the {} in the {} sets ({}) were found in the data{how}.",
            count(matching.found),
            counted(matching.set_genes, "gene"),
            source.title(),
            percent(matching.coverage())
        ))
    }];
    let others = matching.stand_ins.iter().enumerate().filter(|(row, chosen)| row != *chosen);
    let others: Vec<String> = others
        .map(|(row, &chosen)| format!("{} (same gene as {})", ids[row], ids[chosen]))
        .collect();
    if !others.is_empty() {
        let text = format!(
            "A gene counts once in a set, so {} left out of the sets. A current symbol was \
             preferred to an alias, and then {}.",
            counted(others.len(), "further row") + if others.len() == 1 { " was" } else { " were" },
            stand_in(matching)
        );
        notices.push(Notice::info(text).listing(others));
    }
    for (reason, why) in [
        (Skipped::TooSmall, format!("having fewer than {}", counted(*sizes.start(), "gene"))),
        (Skipped::TooLarge, format!("having more than {}", counted(*sizes.end(), "gene"))),
        (Skipped::HoldsAll, "leaving nothing to compare with, by holding every gene".into()),
    ] {
        let sets = (0..matching.members.len())
            .filter(|&set| matching.skipped(set, sizes) == Some(reason))
            .map(|set| format!("{} ({})", source.name(set), count(matching.members[set].len())));
        let sets: Vec<String> = sets.collect();
        if !sets.is_empty() {
            let text = format!("Skipped for {why} in the data: {}.", counted(sets.len(), "set"));
            notices.push(Notice::info(text).listing(sets));
        }
    }
    notices
}

pub fn methods(
    source: &SetSource,
    matching: &Matching,
    probes: Option<&FileName>,
    sizes: &RangeInclusive<usize>,
    tested: usize,
) -> String {
    let mut text = match source {
        SetSource::BuiltIn(collection, _) => format!(
            "Gene sets were the {} collection ({}) of {} (Liberzon et al. 2011).",
            collection.title(),
            paper(*collection).0,
            Collection::SOURCE
        ),
        SetSource::Own(_) => format!("Gene sets were read from {}.", source.title()),
    };
    if let Some(file) = probes {
        text += &format!(" Probes were assigned to genes with {}.", file_name(file));
    }
    if let Some((_, data)) = matching.translation {
        text += &format!(" The sets were matched to {}", data.words());
        text += match crosses_species(matching) {
            true => " through orthologues from HCOP (Yates et al. 2021; babelgene 22.9).",
            false if data.species == Species::Human => " with the annotation in org.Hs.eg.db 3.16.",
            false => " with the annotation in babelgene 22.9.",
        };
    }
    if matching.genes < matching.stand_ins.len() {
        text += &format!(" A gene with several rows was represented by {}.", stand_in(matching));
    }
    text + &format!(
        " Sets with {} in the data were tested ({} of {}).",
        size_words(sizes),
        count(tested),
        count(matching.members.len())
    )
}

pub fn references(source: &SetSource, matching: &Matching) -> Vec<&'static str> {
    let mut references = match source {
        SetSource::BuiltIn(collection, _) => vec![paper(*collection).1, MSIGDB],
        SetSource::Own(_) => Vec::new(),
    };
    references.extend(crosses_species(matching).then_some(HCOP));
    references
}

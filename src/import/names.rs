//! What the name of a column, gene, sample or file suggests.

use foldhash::{HashMap, HashSet};

use crate::data::status::squash;
pub use crate::data::status::words_of as words;
pub use crate::text::is_among;

pub fn has_word(name: &str, vocabulary: &str) -> bool {
    words(name).iter().any(|word| is_among(word, vocabulary))
}

/// Whether `name` is made of words of the vocabularies alone, or is one such word when joined.
pub fn consists_of(name: &str, vocabularies: &[&str]) -> bool {
    let is_known = |word: &str| vocabularies.iter().any(|vocabulary| is_among(word, vocabulary));
    let words = words(name);
    !words.is_empty() && (words.iter().all(|word| is_known(word)) || is_known(&words.concat()))
}

const IDS: &str = "id ids name names identifier accession ref row rownames index x";
const GENES: &str = "gene genes geneid genename genesymbol symbol symbols hugo hgnc mgi ensembl \
    ensgene entrez entrezid entrezgene entrezgeneid ncbi refseq probe probes probeid probeset set \
    feature features transcript tx target tracking protein mirna external hybridization composite \
    element pr";
const SAMPLES: &str = "sample samples sampleid samplename patient patients patientid subject \
    subjectid participant donor individual specimen barcode bcr submitter run library case";
const GENE_FACTS: &str = "description desc title type biotype length len width size effective eff \
    exon exons exonic chr chrom chromosome seqname seqnames start end stop strand position pos \
    locus location band gc content percent percentage bp kb version taxid tax organism alias \
    aliases annotation notes note comment comments gweight no nr number";
const SUMMARIES: &str = "total totals grand sum mean average avg median sd stdev variance basemean \
    aveexpr logcpm lfcse max maximum min minimum cv sem std stddev iqr";
const STATISTICS: &str = "stat statistic t z score metric logfc log2fc log2foldchange \
    foldchange fc lfc rank pvalue pval padj adjpval fdr qvalue qval";
const CLINICAL: &str = "age sex gender group condition treatment batch plate class label subtype \
    stage grade status event time days months years os dfs pfs pfi rfs dss dfi survival vital \
    overall death dead censored purity response outcome tissue replicate pair timepoint futime \
    fustat followup diagnosis at to last rin bmi";

/// The header of a column of genes.
pub fn is_gene_id(name: &str) -> bool {
    consists_of(name, &[GENES, IDS])
}

/// The header of a column of samples or patients.
pub fn is_sample_id(name: &str) -> bool {
    consists_of(name, &[SAMPLES, IDS]) && !consists_of(name, &[IDS])
}

pub fn is_id(name: &str) -> bool {
    consists_of(name, &[GENES, SAMPLES, IDS])
}

/// A column's name rather than an id, in a table that may have no header.
pub fn is_heading(name: &str) -> bool {
    const LINKS: &str = "source from to node interactor regulator weight score a b official list";
    let name = name.trim_start_matches('#');
    let name = name.strip_suffix(['1', '2']).filter(|name| name.len() > 3).unwrap_or(name);
    // SET is a gene, and R calls a lone column "x".
    !["SET", "Set"].contains(&name)
        && (name.len() > 1 || name == "x")
        && consists_of(name, &[GENES, IDS, LINKS])
}

/// The header of a column that describes or sums up each gene, and so is no sample.
pub fn is_gene_annotation(name: &str) -> bool {
    // A sample may well be called "T" or "X".
    name.len() > 1 && consists_of(name, &[GENES, IDS, GENE_FACTS, SUMMARIES, STATISTICS])
}

/// A summary that says what it is of, such as `Mean tumour` or `log2FC (T/N)`.
pub fn is_qualified_summary(name: &str) -> bool {
    const WORDS: &str = "mean average avg median stdev stddev variance lfc pval padj fdr qval";
    const PARTS: &str = "logfc log2fc foldchange log2ratio pvalue qvalue adjpval";
    let squashed = squash(name);
    // Arrays give each sample measures such as "AVG_Signal" and "Detection Pval".
    (has_word(name, WORDS) || PARTS.split(' ').any(|part| squashed.contains(part)))
        && !has_word(name, "signal detection bead nbeads array")
}

/// Like [`is_qualified_summary`], by a word that may also name samples, as SD for stable disease.
pub fn may_be_summary(name: &str) -> bool {
    has_word(name, "sd se sem std cv max min sum total fc ratio")
        && !name.contains(|letter: char| letter.is_ascii_digit())
}

/// The header of a column that describes each sample, and so is no gene.
pub fn is_clinical(name: &str) -> bool {
    name.len() > 1 && consists_of(name, &[CLINICAL, SAMPLES, IDS])
}

/// How well a column would rank genes; the lower the better.
pub fn statistic_preference(name: &str) -> Option<usize> {
    let name = squash(name);
    STATISTICS.split(' ').take_while(|&known| known != "pvalue").position(|known| known == name)
}

/// The id of a row that counts reads without a gene, or sums up the others.
pub fn is_summary_row(id: &str) -> bool {
    const ROWS: [&str; 18] = [
        "N_unmapped",
        "N_multimapping",
        "N_noFeature",
        "N_ambiguous",
        "no_feature",
        "ambiguous",
        "too_low_aQual",
        "not_aligned",
        "alignment_not_unique",
        "total",
        "totals",
        "grand total",
        "subtotal",
        "sum",
        "mean",
        "average",
        "library size",
        "EWEIGHT",
    ];
    id.starts_with("__")
        || id.ends_with(':')
        || id.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("total "))
        // Most ids end in a digit, and every row of every file is asked.
        || (!matches!(id.as_bytes(), [.., b'0'..=b'9'])
            && ROWS.iter().any(|row| row.eq_ignore_ascii_case(id)))
}

/// Whether `id` is one of `prefixes` and then a number.
fn is_numbered(id: &str, prefixes: &str) -> bool {
    let id = squash(id);
    let prefix = id.trim_end_matches(|letter: char| letter.is_ascii_digit());
    prefix.len() < id.len() && is_among(prefix, prefixes)
}

fn is_ensembl(id: &str) -> bool {
    let number = id.strip_prefix("ENS").map(|id| id.trim_start_matches(char::is_alphabetic));
    number.is_some_and(|number| number.bytes().take_while(u8::is_ascii_digit).count() == 11)
}

/// Marks the copy on the Y chromosome of a gene that X has too.
pub const Y_COPY: &str = "_PAR_Y";

/// An Ensembl id without its version. Other ids keep their dots.
pub fn stable_id(id: &str) -> &str {
    if !is_ensembl(id) {
        return id;
    }
    let id = id.strip_suffix(Y_COPY).unwrap_or(id);
    let versioned = id.split_once('.').filter(|(_, version)| version.parse::<u32>().is_ok());
    versioned.map_or(id, |(stable, _)| stable)
}

pub fn looks_like_gene(id: &str) -> bool {
    const WELL_KNOWN: &str = "a1bg a2m actb gapdh tp53 egfr myc brca1 esr1 erbb2 kras pten cd8a \
        mki67 tspan6 gnai3 xkr4";
    is_ensembl(id)
        || id.ends_with("_at")
        || is_numbered(id, "gene probe ilmn nm loc mimat")
        || is_among(&id.to_lowercase(), WELL_KNOWN)
}

pub fn looks_like_sample(id: &str) -> bool {
    tcga_patient(id).is_some()
        || id.starts_with("GTEX")
        || is_numbered(id, "gsm srr err sample patient subject donor s pt ctrl control")
}

/// The patient of a TCGA barcode, with any punctuation and in any letter case.
pub fn tcga_patient(id: &str) -> Option<String> {
    let start = id.get(..12).filter(|start| start.is_ascii())?.to_uppercase();
    start.starts_with("TCGA").then(|| format!("TCGA-{}-{}", &start[5..7], &start[8..]))
}

/// The sample type of a TCGA barcode: below 10 for tumours, and from 10 for normal tissue.
pub fn tcga_sample_type(id: &str) -> Option<u8> {
    tcga_patient(id).and_then(|_| id.get(13..15)?.parse().ok())
}

/// A file's name without its folder and the endings that tools add.
pub fn file_stem(path: &str) -> &str {
    const ENDINGS: &str = ".gz .txt .tsv .csv .tab .tabular .xlsx .out .bam .sam .cram .cel .fastq \
        .fq .sf .htseq _htseq .counts _counts .count .results .genes .sorted _sorted .markdup \
        .sortedbycoord aligned readspergene .featurecounts .augmented_star_gene_counts .rna_seq \
        _quant . _";
    let mut parts = path.rsplit(['/', '\\']);
    let file = parts.next().unwrap_or(path);
    let mut stem = file;
    while let Some(shorter) = ENDINGS.split(' ').find_map(|ending| {
        let (start, end) = stem.split_at_checked(stem.len().checked_sub(ending.len())?)?;
        end.eq_ignore_ascii_case(ending).then_some(start)
    }) {
        stem = shorter;
    }
    if stem.is_empty() { parts.next().unwrap_or(file) } else { stem }
}

/// Numbers the second and later of equal names, as in `A (2)`.
pub fn make_unique(names: &mut [String]) {
    let mut taken: HashSet<String> = names.iter().cloned().collect();
    let mut copies = HashMap::default();
    for name in names {
        let copy = copies.entry(name.clone()).or_insert(0);
        *copy += 1;
        if *copy > 1 {
            while !taken.insert(format!("{name} ({copy})")) {
                *copy += 1;
            }
            *name = format!("{name} ({copy})");
        }
    }
}

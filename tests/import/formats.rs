//! The files of particular tools and archives.

use ogive::data::Scale;

use super::files::*;

pub const GCT: &str = "#1.2\n3\t3\nName\tDescription\tA\tB\tC\nTP53\t7157\t1.5\t2.25\t3\n\
    EGFR\t1956\t4\t5.5\t-6.75\nMYC\t4609\t7.5\t8\t9\n";
pub const GCT_13: &str = "#1.3\n3\t3\t1\t2\nid\tis_lm\tA\tB\tC\ncell\tna\tx\ty\t-666\n\
    dose\tna\t1\t10\t100\nTP53\t1\t1.5\t2.25\t3\nEGFR\t0\t4\t5.5\t-6.75\nMYC\t1\t7.5\t8\t9\n";
pub const GEO: &str = "!Series_title\t\"A study\"\n\n!Sample_title\t\"liver 1\"\t\"liver 2\"\n\
    !Sample_geo_accession\t\"GSM1\"\t\"GSM2\"\n\
    !Sample_characteristics_ch1\t\"age: 61\"\t\"sex: male\"\n\
    !Sample_characteristics_ch1\t\"sex: female\"\t\"age: 48\"\n!series_matrix_table_begin\n\
    \"ID_REF\"\t\"GSM1\"\t\"GSM2\"\n\"1007_s_at\"\t9.5\t8.5\n!series_matrix_table_end\n";
pub const FEATURE_COUNTS: &str = "# Program:featureCounts v2.0.1\n\
    Geneid\tChr\tStart\tEnd\tStrand\tLength\tbam/A.sorted.bam\tbam/B.sorted.bam\n\
    g\t1\t100\t900\t+\t801\t3\t4\nh\t1;1\t5;50\t20;90\t-;-\t57\t0\t7\n";
pub const FIREHOSE: &str = "Hybridization REF\tA\tA\tB\tB\n\
    gene_id\traw_count\tscaled_estimate\traw_count\tscaled_estimate\n\
    ?|100130426\t1\t0.25\t2\t0.5\nTP53|7157\t3\t0.75\t4\t0.5\n";
pub const STAR: &str = "N_unmapped\t9\t9\t9\nN_multimapping\t8\t8\t8\ng\t10\t1\t9\nh\t20\t2\t18\n";
pub const CLS: &str = "3 2 1\n# ctrl treated\n1 0 1\n";

#[test]
fn gct() {
    file("m.gct", GCT).is_the_matrix();
    file("m.gct", format!("Liver study\n{GCT}")).is_the_matrix();
    file("m.gct", format!("#1.2\n3\t3\n{}", MATRIX.replace(',', "\t"))).is_the_matrix();
    file("m.gct", GCT.replace("3\t3", "30\t3")).is_the_matrix().notes(&["announces 30 genes"]);
    let loaded = file("m.gct", GCT_13);
    assert_eq!(
        [loaded.is_the_matrix().labels("cell"), loaded.labels("dose")],
        ["x,y,", "1,10,100"]
    );
}

#[test]
fn gct_that_announces_too_many_rows_about_samples_keeps_its_genes() {
    file("m.gct", GCT_13.replace("3\t3\t1\t2", "3\t3\t1\t4")).is_the_matrix();
}

#[test]
fn cls_follows_the_columns_with_its_count_checked() {
    let with = |cls| files(&[("m.gct", GCT), ("c.cls", cls)]);
    assert_eq!(with(CLS).notes(&["order"]).labels("class"), "treated,ctrl,treated");
    assert_eq!(with("3 2 1\n#WT MUT\nMUT\tWT\tWT").labels("class"), "MUT,WT,WT");
    assert_eq!(with("#numeric\n#dose\n0.5 1 2\n").labels("dose"), "0.5,1,2");
    with("2 2 1\n# a b\n0 1\n").is_refused(&["2 labels", "3 samples"]);
    with("3 2 1\n# a b\n0 1 2\n").is_refused(&["more classes"]);
}

#[test]
fn geo_series_with_its_characteristics() {
    let loaded = file("GSE1_series_matrix.txt.gz", gzip(GEO));
    loaded.holds("1007_s_at", "GSM1,GSM2", &[9.5, 8.5]);
    assert_eq!([loaded.labels("age"), loaded.labels("sex")], ["61,48", "female,male"]);
}

#[test]
fn geo_series_without_a_table_is_refused_or_serves_as_the_sheet() {
    let empty = GEO.replace("\"1007_s_at\"\t9.5\t8.5\n", "");
    file("s.txt", &empty).is_refused(&["is empty", "supplementary"]);
    let loaded = files(&[("s.txt", empty.as_str()), ("m.csv", "gene,liver_2,liver_1\ng,1,2\n")]);
    assert_eq!(loaded.labels("age"), "48,61");
}

#[test]
fn feature_counts() {
    let loaded = file("f.txt", FEATURE_COUNTS);
    loaded.holds("g,h", "A,B", &[3.0, 4.0, 0.0, 7.0]);
    assert_eq!(loaded.data().scale.scale, Some(Scale::Counts));
}

#[test]
fn nf_core_and_xena() {
    let text = "gene_id\tgene_name\tA\tB\nENSG00000141510\tTP53\t10.4\t0\n";
    file("salmon.merged.gene_counts.tsv", text).holds("ENSG00000141510", "A,B", &[10.4, 0.0]);
    file("HiSeqV2", MATRIX.replace("gene", "sample").replace(',', "\t")).is_the_matrix();
}

#[test]
fn firehose_with_a_choice_of_measure() {
    file("f.txt", FIREHOSE).holds("?|100130426,TP53", "A,B", &[1.0, 2.0, 3.0, 4.0]);
    let scaled = choosing(&[("f.txt", FIREHOSE)], &[("values", "scaled_estimate")]);
    scaled.holds("?|100130426,TP53", "A,B", &[0.25, 0.5, 0.75, 0.5]);
    assert_eq!(scaled.data().scale.scale, Some(Scale::Linear));
}

#[test]
fn htseq_files_are_joined_by_gene() {
    let input =
        [("A.htseq.txt", "g\t1\nh\t2\ni\t3\n__no_feature\t99\n"), ("B.htseq.txt", "h\t5\ng\t4\n")];
    (files(&input).holds("g,h,i", "A,B", &[1.0, 4.0, 2.0, 5.0, 3.0, f64::NAN]))
        .notes(&["totals", "__no_feature"])
        .notes(&["Absent from some files", "1 gene"]);
}

#[test]
fn star_files_with_a_choice_of_strand() {
    let input = [("A_ReadsPerGene.out.tab", STAR), ("B_ReadsPerGene.out.tab", STAR)];
    files(&input).holds("g,h", "A,B", &[10.0, 10.0, 20.0, 20.0]);
    choosing(&input, &[("values", "stranded_second")]).holds("g,h", "A,B", &[9., 9., 18., 18.]);
}

#[test]
fn one_sample_from_gdc_salmon_kallisto_or_rsem() {
    for text in [
        "# gene-model: GENCODE v36\ngene_id\tgene_name\tunstranded\tstranded_first\ttpm_unstranded\n\
         N_unmapped\t\t9\t9\t\ng\tG\t12\t6\t0.5\n",
        "Name\tLength\tEffectiveLength\tTPM\tNumReads\ng\t900\t750.2\t0.5\t12\n",
        "target_id\tlength\teff_length\test_counts\ttpm\ng\t900\t750.2\t12\t0.5\n",
        "gene_id\ttranscript_id(s)\tlength\texpected_count\tTPM\tFPKM\ng\tt1,t2\t900\t12\t0.5\t0.4\n",
    ] {
        let loaded = files(&[("A.tsv", text), ("B.tsv", text)]);
        assert_eq!(loaded.holds("g", "A,B", &[12.0, 12.0]).data().scale.scale, Some(Scale::Counts));
    }
}

#[test]
fn cbioportal_patients_join_through_the_sheet_of_samples() {
    let loaded = files(&[
        (
            "data_mrna.txt",
            "Hugo_Symbol\tEntrez_Gene_Id\tX1\tY1\nTP53\t7157\t1.5\t2.5\n\t4609\t3\t4\n",
        ),
        (
            "data_clinical_patient.txt",
            "#Patient\tStatus\tMonths\n#STRING\tSTRING\tNUMBER\nPATIENT_ID\tOS_STATUS\tOS_MONTHS\n\
             P-2\t0:LIVING\t30\nP-1\t1:DECEASED\t12.5\n",
        ),
        ("data_clinical_sample.txt", "PATIENT_ID\tSAMPLE_ID\nP-1\tX1\nP-2\tY1\n"),
    ]);
    loaded.holds("TP53,4609", "X1,Y1", &[1.5, 2.5, 3.0, 4.0]);
    assert_eq!(loaded.column("OS_STATUS").as_events().unwrap(), [1.0, 0.0]);
    assert_eq!(loaded.data().sheet.endpoints[0].time, "OS_MONTHS");
}

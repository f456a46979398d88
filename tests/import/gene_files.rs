//! Gene sets, rankings, lists and small tables.

use ogive::error::Result;
use ogive::import::{
    Attached, Limits, Source, read_gene_list, read_gene_sets, read_ranks, read_table,
};
use ogive::job::Job;

use super::files::*;
use crate::support::job;

type Reader<T> = fn(&Source, &Limits, &Job) -> Result<Attached<T>>;

fn read<T>(reader: Reader<T>, name: &str, bytes: impl AsRef<[u8]>) -> Result<T> {
    Ok(reader(&Source::from_bytes(name, bytes.as_ref(), None), &Limits::BROWSER, &job())?.content)
}

#[test]
fn sets_in_lines_columns_or_pairs() {
    for (name, text) in [
        ("s.gmt", "UP\tna\tTP53\tMYC\tVIM\tMYC\nDOWN\tSome words\tEGFR\tKRAS\t\t\n"),
        ("s.gmt", "UP\t\tTP53,1.0\tMYC,1.0\tVIM,1.0\nDOWN\t\tEGFR,1.0\tKRAS,1.0\n"),
        ("s.gmt", "UP\tTP53\tMYC\tVIM\nDOWN\tEGFR\tKRAS\n"),
        ("s.txt", "UP\thttps://a\tTP53\tMYC\tVIM\nDOWN\thttps://b\tEGFR\tKRAS\n"),
        ("s.gmx", "UP\tDOWN\n-666\t-666\nTP53\tEGFR\nMYC\tKRAS\nVIM\t\n"),
        ("s.gmx", "My sets\nUP\tDOWN\nna\tna\nTP53\tEGFR\nMYC\tKRAS\nVIM\t\n"),
        ("s.csv", "UP,DOWN\nTP53,EGFR\nMYC,KRAS\nVIM,\n"),
        ("s.csv", "UP,TP53\nUP,MYC\nDOWN,EGFR\nUP,VIM\nDOWN,KRAS\n"),
        ("s.csv", "gene,n,gs_name\nTP53,1,UP\nMYC,1,UP\nVIM,1,UP\nEGFR,1,DOWN\nKRAS,1,DOWN\n"),
    ] {
        let sets = read(read_gene_sets, name, text).unwrap().sets;
        let sets: Vec<_> =
            sets.iter().map(|set| format!("{}: {}", set.name, set.genes.join(" "))).collect();
        assert_eq!(sets, ["UP: TP53 MYC VIM", "DOWN: EGFR KRAS"], "{text}");
    }
    assert_refused(read(read_gene_sets, "s.gmt", "UP\tna\n"), &["no gene sets", "one set a line"]);
}

#[test]
fn rankings_with_or_without_other_columns() {
    for text in [
        "TP53\t2.5\nMYC\t-Inf\nVIM\tNA\n",
        "# from limma\nGeneName\trank\nTP53\t2\nMYC\t-Inf\nTP53\t3\nTotal\t5\n",
        "gene;score\nTP53;2,5\nMYC;-Inf\n",
        ",baseMean,log2FoldChange,stat,pvalue\nTP53,80,1,2.5,0.01\nMYC,9,-4,-Inf,0\n",
        "rank,logFC,symbol\n1,2.5,TP53\n2,-Inf,MYC\n",
    ] {
        let ranks = read(read_ranks, "r.rnk", text).unwrap();
        assert_eq!(ranks.genes, ["TP53", "MYC"], "{text}");
        assert_eq!(ranks.scores, [2.5, f64::NEG_INFINITY], "{text}");
    }
    assert_eq!(read(read_ranks, "r.rnk", "7157\t2.5\n4609\t1\n").unwrap().genes, ["7157", "4609"]);
    assert_refused(read(read_ranks, "r.rnk", "a\t1\nb\thigh\nc\t2\n"), &["line 2", "\"high\""]);
    assert_refused(read(read_ranks, "r.csv", "gene,a,b\ng,1,2\n"), &["which column", "a or b"]);
    assert_refused(
        read(read_ranks, "r.csv", "logFC,t\n0.5,2\n1.5,3\n"),
        &["no column of gene ids"],
    );
}

#[test]
fn lists_with_or_without_a_header() {
    for text in [
        "SET\nTP53\nMYC\n",
        "gene\r\nSET\r\n\r\nTP53 \r\nMYC\r\nSET\r\n",
        "Genes from figure 2\nGene symbol\nSET\nTP53\nMYC",
        "\"\",\"x\"\n\"1\",\"SET\"\n\"2\",\"TP53\"\n\"3\",\"MYC\"\n",
        "SET, TP53, MYC",
        "SET\t1.5\nTP53\t2\nMYC\t3\n",
        "logFC,symbol\n1,SET\n2,TP53\n3,MYC\n",
    ] {
        assert_eq!(read(read_gene_list, "g.txt", text).unwrap(), ["SET", "TP53", "MYC"], "{text}");
    }
    let book = workbook(&[("S", sheet_xml("Gene\nENSG00000141510.17\nMYC"))]);
    assert_eq!(read(read_gene_list, "g.xlsx", book).unwrap(), ["ENSG00000141510", "MYC"]);
    assert_eq!(read(read_gene_list, "g.txt", "gene1\ngene2\n").unwrap(), ["gene1", "gene2"]);
    assert_refused(read(read_gene_list, "g.txt", "gene\n"), &["lists no genes"]);
}

#[test]
fn tables_tell_a_header_from_a_first_row() {
    for (text, header) in [
        ("TP53\tMDM2\t0,5\nMYC\tMAX\t\n", ""),
        ("My network\nsource;target;weight\nTP53;MDM2;0,5\nMYC;MAX\n", "source target weight"),
        ("#node1,node2,w\nTP53,MDM2,0.5\nMYC,MAX,NA\nTotal,,0.5\n", "node1 node2 w"),
        ("bait prey strength\nTP53 MDM2 0.5\nMYC MAX NA\n", "bait prey strength"),
    ] {
        let table = read(read_table, "t.txt", text).unwrap();
        assert_eq!(table.header.join(" "), header);
        let rows: Vec<_> =
            table.rows.iter().map(|row| (row.cells[1].as_str(), row.number(2))).collect();
        assert_eq!(rows, [("MDM2", Some(0.5)), ("MAX", None)], "{text}");
    }
    assert_refused(
        read(read_table, "t.csv", "probe,gene\np,a\nq,b,c\nr,d\n"),
        &["Line 3", "3 fields"],
    );
}

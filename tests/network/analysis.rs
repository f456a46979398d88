use ogive::analysis::Output;
use ogive::data::{Dataset, Scale};
use ogive::error::Result;
use ogive::figure::{View, draw};
use ogive::import::Source;
use ogive::math::Matrix;
use rand::RngExt;
use rand_distr::StandardNormal;
use serde_json::{Value, json};

use crate::support::{dataset, job, run, run_with_files};

/// Three modules of ten genes, and then independent genes.
fn modules(genes: usize, samples: usize, change: impl Fn(f64) -> f64) -> Dataset {
    let mut random = job().random("modules", 0);
    let mut normal = || random.sample::<f64, _>(StandardNormal);
    let shared: Vec<f64> = (0..3 * samples).map(|_| 2.0 * normal()).collect();
    let value = |cell: usize| {
        let module = shared.get(cell / samples / 10 * samples + cell % samples);
        change(8.0 + module.unwrap_or(&0.0) + normal())
    };
    dataset(Matrix::new(genes, samples, (0..genes * samples).map(value).collect()), Scale::Log)
}

fn with_file(data: &Dataset, text: &str, mut options: Value) -> Result<Output> {
    options["edges"] = json!("edges.tsv");
    let source = Source::from_bytes("edges.tsv", text.as_bytes(), None);
    let output = run_with_files("network", data, options, &[source])?;
    for figure in &output.figures {
        draw(figure, &View::standalone(figure.natural_size()))?;
    }
    Ok(output)
}

fn of_file(text: &str, options: Value) -> Result<Output> {
    with_file(&Dataset::default(), text, options)
}

/// Each link as "from-to", with its score if it has one.
fn links(output: &Output) -> Vec<String> {
    let table = output.table("links").unwrap();
    let text = |name, row| table.column(name).unwrap().text(row);
    let score =
        |row| table.column("score").map_or(String::new(), |s| format!(" {}", s.number(row)));
    (0..table.row_count())
        .map(|r| format!("{}-{}{}", text("from", r), text("to", r), score(r)))
        .collect()
}

#[test]
fn coexpression_finds_the_planted_modules() {
    let output = run("network", &modules(50, 60, |value| value), json!({})).unwrap();
    assert!(
        output.headline.starts_with("Of 50 genes, 30 are linked by co-expression, in 3 clusters")
    );
    let members = output.table("clusters").unwrap().column("members").unwrap();
    for cluster in 0..3 {
        let module = |gene: &str| (gene[1..].parse::<usize>().unwrap() - 1) / 10;
        assert_eq!(
            members.text(cluster).split("; ").map(module).collect::<Vec<_>>(),
            [cluster; 10]
        );
    }
    let detail = output.details.unwrap()("g3", &job()).unwrap();
    assert!(detail.headline.starts_with("g3 is in cluster 1"), "{}", detail.headline);
}

#[test]
fn the_order_of_a_list_does_not_matter_and_unknown_genes_are_reported() {
    let data = modules(50, 60, |value| value);
    let [one, other] = [["g1", "g2", "g12", "g11", "absent"], ["absent", "G11", "g2", "g12", "g1"]]
        .map(|genes| run("network", &data, json!({ "genes": genes })).unwrap());
    assert_eq!((links(&one).len(), links(&one)), (2, links(&other)));
    assert_eq!(one.notices[0].items, ["absent"]);
}

#[test]
fn a_string_export_counts_each_link_once() {
    let text = "#node1\tnode2\tnode1_string_id\tnode2_string_id\tcoexpression\tcombined_score\n\
        TP53\tMDM2\t9606.P1\t9606.P2\t0.1\t0.999\nMDM2\tTP53\t9606.P2\t9606.P1\t0.1\t0.999\n\
        ATM\tTP53\t9606.P3\t9606.P1\t0\t0.9\nCHEK2\tTP53\t9606.P4\t9606.P1\t0\t0.45\n\
        ATM\tATM\t9606.P3\t9606.P3\t0\t0.5\n";
    let output = of_file(text, json!({})).unwrap();
    assert_eq!(links(&output), ["MDM2-TP53 0.999", "ATM-TP53 0.9", "CHEK2-TP53 0.45"]);
    assert!(output.headline.ends_with("the hub is TP53."), "{}", output.headline);
    assert_eq!(links(&of_file(text, json!({ "min_score": 0.7 })).unwrap()).len(), 2);
    let by_id = json!({ "genes": ["ENSG00000141510", "ENSG00000149311"] });
    assert_eq!(links(&of_file(text, by_id).unwrap()), ["ATM-TP53 0.9"]);
}

#[test]
fn columns_are_recognised_in_plain_files() {
    for (text, expected) in [
        ("A,B\nB,C\n", ["A-B", "B-C"]),
        ("from,to\nA,B\nB,C\n", ["A-B", "B-C"]),
        ("source\ttarget\nA\tB\nB\tC\n", ["A-B", "B-C"]),
        ("A\tpp\tB\nB\tpp\tC\n", ["A-B", "B-C"]),
        ("A\tB\t3\nC\tB\t-2\n", ["A-B 3", "B-C -2"]),
        ("x,y,p_value\nA,B,0.01\nB,C,0.5\n", ["A-B", "B-C"]),
        ("\"\",\"x\",\"y\",\"n\"\n1,A,B,5\n2,B,C,4\n", ["A-B 5", "B-C 4"]),
        ("7157\t4193\n7157\t472\n", ["4193-7157", "472-7157"]),
    ] {
        assert_eq!(links(&of_file(text, json!({})).unwrap()), expected, "{text}");
    }
    let chosen = of_file("A\tx\tB\t1\t7\n", json!({ "edge_columns": ["1", "3", "5"] }));
    assert_eq!(links(&chosen.unwrap()), ["A-B 7"]);
}

#[test]
fn genes_are_joined_through_their_diseases() {
    let text = "geneId\tgeneSymbol\tdiseaseId\tdiseaseName\tscore\n1\tCCR5\tC1\tHIV infection\t0.9\n\
        2\tCD4\tC1\tHIV infection\t0.8\n2\tCD4\tC2\tLupus\t0.3\n3\tINS\tC3\tDiabetes\t1\n";
    let output = of_file(text, json!({ "genes": ["CCR5", "CD4"] })).unwrap();
    assert_eq!(
        links(&output),
        ["CCR5-HIV infection 0.9", "CD4-HIV infection 0.8", "CD4-Lupus 0.3"]
    );
    let detail = output.details.unwrap()("HIV infection", &job()).unwrap();
    assert!(detail.headline.ends_with("linked to CCR5 and CD4."));
}

#[test]
fn a_large_file_is_cut_to_the_most_variable_genes() {
    let chain: String = (1..600).map(|gene| format!("g{gene}\tg{}\n", gene + 1)).collect();
    let output = with_file(&modules(50, 60, |value| value), &chain, json!({ "top": 30 })).unwrap();
    assert_eq!(links(&output).len(), 29);
}

#[test]
fn unusable_input_is_explained() {
    for (text, options, reason) in [
        ("A\nB\nC\n", json!({}), "two columns"),
        ("A,A\nB,B\n", json!({}), "two different names"),
        ("A,B\nB,C\n", json!({ "min_score": 0.4 }), "no column of scores"),
        ("A,B\nB,C\n", json!({ "genes": ["Z"] }), "None of the genes"),
        ("from,to\nB,C\n", json!({ "edge_columns": ["from", "onto"] }), "It has from and to"),
    ] {
        let message = of_file(text, options).err().unwrap().to_string();
        assert!(message.contains(reason), "{message}");
    }
    let message = run("network", &Dataset::default(), json!({})).err().unwrap().to_string();
    assert!(message.contains("needs links"));
}

#[test]
fn degenerate_expression_gets_an_answer_or_a_reason() {
    for data in [
        modules(1, 30, |value| value),
        modules(40, 2, |value| value),
        modules(40, 4, |value| value),
        modules(40, 30, |_| 5.0),
        modules(40, 30, |value| (value / 9.0).floor()),
        modules(40, 30, |value| if value > 6.5 { value } else { f64::NAN }),
        modules(40, 30, |value| if value > 6.5 { value } else { f64::NEG_INFINITY }),
        modules(40, 30, |value| value * 1e300),
        modules(40, 30, |value| value * 1e-300),
    ] {
        let words = run("network", &data, json!({})).map_or_else(|e| e.to_string(), |o| o.headline);
        assert!(words.ends_with('.') && !words.contains("NaN"), "{words}");
    }
}

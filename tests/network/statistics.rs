use ogive::job::Job;
use ogive::math::Matrix;
use ogive::stats::network::{
    Centrality, Coexpression, Graph, Link, centralities, layout, louvain, modularity,
};
use rand::RngExt;
use rand_distr::StandardNormal;
use serde_json::Value;

use crate::support::{assert_close, job, matrix, numbers, reference};

fn rows(arrays: &Value) -> Vec<Vec<f64>> {
    arrays.as_array().unwrap().iter().map(numbers).collect()
}

fn graphs() -> Vec<(Graph, Value)> {
    let graph = |case: &Value| {
        let links: Vec<Link> = (rows(&case["ends"]).iter().zip(numbers(&case["scores"])))
            .map(|(ends, score)| Link { ends: [ends[0] as usize, ends[1] as usize], score })
            .collect();
        (Graph::new(case["nodes"].as_u64().unwrap() as usize, &links), case.clone())
    };
    reference("network")["graphs"].as_object().unwrap().values().map(graph).collect()
}

#[test]
fn centralities_equal_igraphs() {
    for (graph, case) in graphs() {
        let found = centralities(&graph, &job()).unwrap();
        let check = |name: &str, read: fn(&Centrality) -> f64| {
            assert_close(&found.iter().map(read).collect::<Vec<_>>(), &numbers(&case[name]), 1e-10);
        };
        check("betweenness", |node| node.betweenness);
        check("closeness", |node| node.closeness);
        check("clustering", |node| node.clustering);
    }
}

#[test]
fn clusters_are_as_good_as_the_best_of_twenty_runs_of_igraph() {
    for (graph, case) in graphs() {
        let theirs: Vec<usize> = numbers(&case["clusters"]).iter().map(|&c| c as usize).collect();
        let best = case["modularity"].as_f64().unwrap();
        assert_close(&[modularity(&graph, &theirs)], &[best], 1e-10);
        let ours = louvain(&graph, &job()).unwrap();
        println!("modularity {:.4}, igraph {best:.4}", ours.modularity);
        assert!(ours.modularity > best - 0.002);
        assert!(ours.members.is_sorted_by(|a, b| a.len() >= b.len()));
    }
}

#[test]
fn the_layout_keeps_nodes_apart_and_clusters_further_apart() {
    for (graph, _) in graphs() {
        let clusters = louvain(&graph, &job()).unwrap();
        let places = layout(&graph, &clusters, usize::MAX, &job()).unwrap();
        for (a, b) in (0..graph.nodes()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let apart = (places[a][0] - places[b][0]).hypot(places[a][1] - places[b][1]);
            let least = if clusters.of_node[a] == clusters.of_node[b] { 0.9 } else { 2.9 };
            assert!(apart > least, "{a} and {b} are {apart} apart");
        }
    }
}

const RULE: Coexpression =
    Coexpression { by_rank: true, least: 0.5, negative: false, most_links: 1000 };

#[test]
fn links_carry_the_correlations_of_r() {
    let reference = reference("network");
    for (name, by_rank, negative, count) in
        [("spearman", true, false, 7), ("pearson", false, true, 15)]
    {
        let rule = Coexpression { by_rank, negative, ..RULE };
        let (links, _) = rule.links(matrix(&rows(&reference["values"])), &job()).unwrap();
        assert_eq!(links.len(), count);
        for Link { ends: [a, b], score } in links {
            assert_close(&[score], &[reference[name][a][b].as_f64().unwrap()], 1e-10);
        }
    }
}

/// The share of data sets of independent, skewed genes in which any link is found.
fn false_networks(genes: usize, samples: usize, by_rank: bool, sets: u64) -> f64 {
    let has_links = |&seed: &u64| {
        let job = Job::unwatched(seed);
        let mut random = job.random("noise", 0);
        let values = (0..genes * samples).map(|_| random.sample::<f64, _>(StandardNormal).exp());
        let values = Matrix::new(genes, samples, values.collect());
        !Coexpression { by_rank, ..RULE }.links(values, &job).unwrap().0.is_empty()
    };
    (0..sets).filter(has_links).count() as f64 / sets as f64
}

#[test]
fn noise_rarely_makes_a_network() {
    assert!(false_networks(60, 8, false, 10) <= 0.2);
}

#[test]
#[ignore = "a long simulation"]
fn noise_makes_a_network_in_one_data_set_of_twenty() {
    for (samples, by_rank) in [(8, false), (12, true), (30, true)] {
        let share = false_networks(100, samples, by_rank, 200);
        println!("{samples} samples: {share}");
        assert!(share < 0.09);
    }
}

# Writes tests/fixtures/network.json: igraph's centralities, modularity and clusters on simulated
# networks, and R's correlations. Run from the repository root.
suppressMessages(library(igraph))
set.seed(1)

describe <- function(graph) {
  scores <- round(runif(ecount(graph), 0.4, 1), 3)
  runs <- replicate(20, cluster_louvain(graph, weights = scores), simplify = FALSE)
  scored <- sapply(runs, function(run) modularity(graph, membership(run), weights = scores))
  list(
    nodes = vcount(graph), ends = as_edgelist(graph) - 1, scores = scores,
    betweenness = betweenness(graph, normalized = TRUE),
    closeness = harmonic_centrality(graph, normalized = TRUE),
    clustering = transitivity(graph, "local", isolates = "zero"),
    clusters = as.vector(membership(runs[[which.max(scored)]])) - 1, modularity = max(scored)
  )
}
graphs <- list(
  planted = sample_sbm(60, diag(0.45, 4) + 0.02, c(21, 17, 13, 9)),
  hubs = sample_pa(80, m = 2, directed = FALSE),
  scattered = sample_gnm(70, 60),
  karate = make_graph("Zachary")
)

values <- round(matrix(rnorm(6 * 30, sd = 0.5), 6) + rep(rnorm(30), each = 6) * c(1, 1, 1, 1, -1, -1), 1)
jsonlite::write_json(
  list(
    igraph = format(packageVersion("igraph")), graphs = lapply(graphs, describe), values = values,
    pearson = cor(t(values)), spearman = cor(t(values), method = "spearman")
  ),
  "tests/fixtures/network.json",
  digits = I(12), auto_unbox = TRUE
)

links <- read("links.csv")
nodes <- read("ogive-results.csv")
graph <- graph_from_edgelist(cbind(match(links$from, nodes$gene), match(links$to, nodes$gene)), FALSE)
graph <- add_vertices(graph, nrow(nodes) - vcount(graph))
results <- data.frame(
  gene = nodes$gene, degree = degree(graph), betweenness = betweenness(graph, normalized = TRUE),
  closeness = harmonic_centrality(graph, normalized = TRUE),
  clustering_coefficient = transitivity(graph, "local", isolates = "zero")
)
weights <- if (!is.null(links$score)) abs(as.numeric(links$score))
cluster <- factor(ifelse(nodes$cluster == "NA", paste("alone", nodes$gene), nodes$cluster))
clusters <- data.frame(of = "all", modularity = modularity(graph, as.integer(cluster), weights))

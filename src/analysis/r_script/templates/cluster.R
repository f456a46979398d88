cluster <- function(rows, count) {
  distances <- distance(rows)
  distances[is.na(distances)] <- max(0, distances, na.rm = TRUE)
  tree <- hclust(distances, linkage)
  clusters <- cutree(tree, count)
  list(
    clusters = match(clusters, unique(clusters[tree$order])),
    joins = data.frame(step = seq_along(tree$height), height = tree$height)
  )
}

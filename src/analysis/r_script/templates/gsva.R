scores <- if (exists("gsvaParam")) {
  gsva(gsvaParam(x, sets, kcdf = "Gaussian"), verbose = FALSE)
} else {
  gsva(x, sets, kcdf = "Gaussian", verbose = FALSE)
}
results <- data.frame(set = rownames(scores), scores, check.names = FALSE)

lambdas <- -10:10
p <- by_gene(lambdas, function(y, row) {
  y <- y[!is.na(y)]
  stopifnot(length(y) >= 8, min(y) > 0)
  y <- y / exp(mean(log(y))) # The test ignores the scale, and this keeps the powers near 1.
  vapply(lambdas, function(lambda) shapiro.test(if (lambda == 0) log(y) else y^lambda / lambda)$p.value, 0)
})[-1]
results <- data.frame(lambda = lambdas, normal_genes = colSums(p >= level, na.rm = TRUE))
genes <- data.frame(gene = rownames(x), p_untransformed = p[["1"]], p_best = apply(p, 1, max))

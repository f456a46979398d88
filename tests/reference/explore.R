# Principal components, clustering, correlation and Fisher's test on a simulated study.
set.seed(11)
genes <- 40
samples <- 14
group <- rep(c("a", "b", "c"), length.out = samples)
x <- matrix(rnorm(genes * samples, 8), genes) * runif(genes, 0.5, 2)
x[1:12, group == "a"] <- x[1:12, group == "a"] + 3
x <- round(x, 6)
missing <- sort(sample(length(x), 35))
gaps <- replace(x, missing, NA)
age <- replace(round(rnorm(samples, 60, 5)), 3, NA)

components <- function(x, scale = FALSE) {
  fit <- prcomp(t(x), scale. = scale, rank. = 4)
  signs <- apply(fit$rotation, 2, function(v) sign(v[which.max(abs(v))]))
  list(
    scores = t(fit$x) * signs, loadings = t(fit$rotation) * signs,
    deviations = fit$sdev[1:4], shares = (fit$sdev^2 / sum(fit$sdev^2))[1:4]
  )
}
filled <- ifelse(is.na(gaps), rowMeans(gaps, na.rm = TRUE), gaps)
top <- sort(order(-apply(x, 1, sd))[1:6])
scores <- prcomp(t(x))$x

tree <- function(x, distance, linkage, k) {
  d <- if (distance == "euclidean") dist(x) else as.dist(1 - cor(t(x), use = "pairwise.complete.obs"))
  fit <- hclust(d, if (linkage == "ward") "ward.D2" else linkage)
  shown <- cutree(fit, k)[fit$order]
  list(heights = fit$height, order = fit$order, clusters = match(shown, unique(shown)))
}
cases <- expand.grid(
  distance = c("correlation", "euclidean"), linkage = c("average", "complete", "ward", "single"),
  gaps = c(FALSE, TRUE), stringsAsFactors = FALSE
)
trees <- lapply(seq_len(nrow(cases)), function(i) {
  case <- cases[i, ]
  z <- t(scale(t(if (case$gaps) gaps else x)))
  c(as.list(case), list(
    genes = tree(z, case$distance, case$linkage, 4),
    samples = tree(t(z), case$distance, case$linkage, 2)
  ))
})

screen <- function(x, with, method, exact = FALSE) {
  tests <- apply(x, 1, cor.test, with, method = method, exact = exact)
  p <- sapply(tests, `[[`, "p.value")
  list(correlation = unname(sapply(tests, `[[`, "estimate")), p_value = p, q_value = p.adjust(p, "BH"))
}

tables <- list(c(3, 1, 1, 3), c(0, 5, 7, 2), c(9, 0, 2, 6), c(12, 30, 45, 17), c(150, 5000, 291, 10800), c(900, 4000, 300, 9000))
fisher <- lapply(tables, function(counts) {
  test <- fisher.test(matrix(counts, 2, byrow = TRUE))
  list(counts = counts, p_value = test$p.value, odds = c(unname(test$estimate), test$conf.int))
})

between <- cor(gaps, use = "pairwise.complete.obs")
diag(between) <- NA

jsonlite::write_json(list(
  version = R.version.string,
  values = x, gaps = gaps, group = group, age = age,
  pca = list(
    plain = components(x), standardized = components(x, TRUE),
    top = components(x[top, ]), gaps = components(filled)
  ),
  group_pc1 = kruskal.test(scores[, 1], factor(group))$p.value,
  trees = trees,
  kmeans = kmeans(t(scale(t(x))), 2, nstart = 200)$cluster,
  pearson = screen(gaps, age, "pearson"),
  spearman = screen(round(x), age, "spearman"),
  spearman_exact = screen(x[, 1:8], 1:8, "spearman", exact = TRUE),
  fisher = fisher,
  median_correlations = apply(between, 1, median, na.rm = TRUE)
), "tests/fixtures/explore.json", digits = I(13), auto_unbox = TRUE, na = "null")

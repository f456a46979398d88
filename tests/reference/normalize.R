# Writes tests/fixtures/normalize.json: edgeR's filter, TMM and log-CPM, limma's quantile
# normalisation and sva's ComBat, on simulated data. Run from the repository root.
suppressMessages({
  library(edgeR)
  library(sva)
})
set.seed(1)

# To keep the file small, results are recorded for about ten evenly spaced genes.
shown <- function(values) {
  rows <- unique(round(seq(1, nrow(values), length.out = 10)))
  list(rows = rows - 1, values = unname(values[rows, , drop = FALSE]))
}
with_missing <- function(values, share) {
  replace(values, sample(length(values), share * length(values)), NA)
}

simulate_counts <- function(genes, samples, log_mean = 3) {
  means <- outer(exp(rnorm(genes, log_mean, 1.8)), exp(rnorm(samples, 0, 0.4)))
  matrix(rnbinom(length(means), mu = means, size = 3), genes)
}

# edgeR takes neither missing counts nor empty samples, so it gets zeros and the other samples.
count_case <- function(counts, filter, group = NULL) {
  known <- replace(counts, is.na(counts), 0)
  used <- colSums(known) > 0
  known <- known[, used]
  by_default <- suppressMessages(filterByExpr(known, group = group[used]))
  by_tenth <- suppressMessages(filterByExpr(known, large.n = 0, min.prop = 0.1))
  keep <- switch(filter, edger = by_default, auto = by_default | by_tenth, none = !logical(nrow(known)))
  fit <- calcNormFactors(DGEList(known[keep, ]))
  log_cpm <- replace(cpm(fit, log = TRUE), is.na(counts[keep, used]), NA)
  list(
    input = counts, filter = filter, group = group, kept = which(keep),
    library_sizes = fit$samples$lib.size, factors = fit$samples$norm.factors,
    expected = shown(log_cpm)
  )
}

outlier <- simulate_counts(150, 6)
outlier[7, 2] <- 5e7
empty <- simulate_counts(150, 6)
empty[, 3] <- 0
fractional <- simulate_counts(200, 5)
fractional[1:60, ] <- round(fractional[1:60, ] * runif(300), 3)
repeated <- simulate_counts(100, 2)
counts <- list(
  two_against_two = count_case(simulate_counts(200, 4), "edger", c("a", "a", "b", "b")),
  one_group = count_case(simulate_counts(120, 15), "edger"),
  tenth = count_case(simulate_counts(80, 31, 0.5), "auto"),
  small_group = count_case(simulate_counts(80, 45, 0.5), "auto", rep(c("a", "b"), c(42, 3))),
  sparse = count_case(simulate_counts(400, 12, -4), "none"),
  ties = count_case(matrix(rpois(3000, rep(c(1, 2, 4, 3, 2), each = 600)), 600), "none"),
  outlier = count_case(outlier, "auto"),
  empty_sample = count_case(empty, "edger", rep(c("a", "b"), 3)),
  fractional = count_case(fractional, "none"),
  missing = count_case(with_missing(simulate_counts(150, 6), 0.05), "auto"),
  proportional = count_case(cbind(repeated, 3 * repeated), "none")
)

simulate_logs <- function(genes, samples, digits = 2) {
  round(matrix(rnorm(genes * samples, rnorm(genes, 7, 2), runif(genes, 0.3, 1.5)), genes), digits)
}
quantile_case <- function(values) list(input = values, expected = shown(normalizeQuantiles(values)))
quantiles <- list(
  plain = quantile_case(simulate_logs(30, 19)),
  ties = quantile_case(simulate_logs(60, 5, 0)),
  missing = quantile_case(with_missing(simulate_logs(60, 5, 1), 0.15))
)

batched <- function(batch, genes = 40) {
  by_batch <- function(draw) matrix(draw(genes * max(batch)), genes)[, batch]
  noise <- rnorm(genes * length(batch)) * by_batch(function(n) exp(rnorm(n, -0.5, 0.4)))
  round(rnorm(genes, 7, 2) + by_batch(rnorm) + rep(batch / 2, each = genes) + noise, 2)
}
combat_case <- function(values, batch, group = NULL) {
  model <- if (!is.null(group)) model.matrix(~group)
  invisible(capture.output(corrected <- suppressMessages(ComBat(values, batch, model))))
  list(input = values, batch = batch, group = group, expected = shown(corrected))
}
batch <- rep(1:3, c(4, 6, 8))
group <- c("a", "a", "a", "b", "a", "b", "c", "a", "b", "c", "b", "b", "c", "c", "c", "a", "b", "c")
constant <- batched(batch)
constant[1, batch == 2] <- 0
constant[40, ] <- 5
gaps <- batched(batch)
gaps[cbind(c(1:20, 1:20), c(sample(1:10, 20, TRUE), sample(11:18, 20, TRUE)))] <- NA
alone <- c(batch, 4)
pairs <- rep(1:3, each = 2)
combat <- list(
  plain = combat_case(batched(batch), batch),
  groups = combat_case(batched(batch), batch, group),
  constant_in_a_batch = combat_case(constant, batch, group),
  missing = combat_case(gaps, batch, group),
  one_sample_batch = combat_case(batched(alone), alone, c(group, "a")),
  batches_of_two = combat_case(batched(pairs), pairs, rep(c("a", "b"), 3))
)

versions <- sapply(c("edgeR", "limma", "sva"), function(p) format(packageVersion(p)), simplify = FALSE)
jsonlite::write_json(
  list(versions = versions, counts = counts, quantiles = quantiles, combat = combat),
  "tests/fixtures/normalize.json",
  digits = I(13), auto_unbox = TRUE, na = "null", null = "null"
)

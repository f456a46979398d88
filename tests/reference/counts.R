# Writes tests/fixtures/counts.json: edgeR's dispersions and tests and samr's SAMseq, on simulated
# counts. Run from the repository root.
suppressMessages({
  library(edgeR)
  library(samr)
})
set.seed(1)

simulate <- function(genes, group, log_means = c(1, 9), dispersion = 0.08) {
  means <- exp(runif(genes, log_means[1], log_means[2]))
  changes <- matrix(rnorm(genes * max(group)), genes) * (seq_len(genes) %% 4 == 0)
  expected <- outer(means, runif(length(group), 0.5, 2)) * exp(changes[, group])
  size <- 1 / (dispersion * (1 + 10 / (means + 5)) * exp(rnorm(genes, sd = 0.6)))
  matrix(rnbinom(length(expected), mu = expected, size = size), genes)
}

# The last `tested` of `columns` are tested, and each block has an intercept.
edger <- function(name, counts, columns, tested = 1, blocks = rep(0, ncol(counts))) {
  columns <- as.matrix(columns)
  design <- cbind(outer(blocks, unique(blocks), "==") + 0, columns)
  sizes <- round(colSums(counts) * calcNormFactors(counts))
  data <- estimateDisp(DGEList(counts, lib.size = sizes), design)
  fit <- glmQLFit(data, design)
  table <- glmQLFTest(fit, coef = tail(seq_len(ncol(design)), tested))$table
  case <- list(
    name = name, counts = unname(counts), sizes = unname(sizes), columns = unname(t(columns)),
    tested = tested, blocks = blocks, common = data$common.dispersion,
    trended = data$trended.dispersion, tagwise = data$tagwise.dispersion,
    average = table$logCPM, effects = unname(t(table[seq_len(tested)])), p = table$PValue
  )
  if (ncol(design) == 2) {
    data$samples$group <- factor(columns[, 1])
    exact <- exactTest(data)$table
    case$exact <- list(effects = exact$logFC, p = exact$PValue)
  }
  case
}

two <- function(first, second = first) rep(1:2, c(first, second))
outlier <- simulate(80, two(4))
outlier[cbind(c(3, 10, 41), c(1, 6, 8))] <- c(3e6, 2e5, 5e4)
zeros <- simulate(80, rep(1:3, 3))
zeros[1:6, c(1, 4, 7)] <- 0
zeros[5:12, c(2, 5, 8)] <- 0
zeros[13, ] <- 0
silent <- simulate(80, two(3))
silent[1:6, 1:3] <- 0
silent[6:10, 4:6] <- 0
cases <- list(
  edger("plain", simulate(201, two(3, 5)), two(3, 5) - 1),
  edger("two against two", simulate(80, two(2)), two(2) - 1),
  edger("sparse", simulate(120, two(4), c(-2, 2), 0.3), two(4) - 1),
  edger("huge outliers", outlier, two(4) - 1),
  edger("a silent group", silent, two(3) - 1),
  edger("fractional", round(simulate(80, two(3)) * runif(480, 0.3, 0.4), 2), two(3) - 1),
  edger("nearly Poisson", simulate(80, two(3), dispersion = 1e-5), two(3) - 1),
  edger("three groups with zeros", zeros, outer(rep(1:3, 3), 2:3, "==") + 0, tested = 2),
  edger("pairs", simulate(80, two(4), c(-0.5, 7)), two(4) - 1, blocks = rep(0:3, 2)),
  edger(
    "covariates", simulate(80, two(6)),
    cbind(round(runif(12, 30, 80)), rep(0:1, 6), two(6) - 1)
  )
)

samseq <- function(counts, labels, type) {
  run <- function(seed) {
    data <- list(x = counts, y = labels)
    capture.output(fit <- samr(data, type, "seq", nperms = 200, random.seed = seed))
    fit
  }
  fits <- lapply(1:10, run)
  # The mean of ten runs, and how far a further run would lie from it.
  summarise <- function(runs) {
    list(mean = rowMeans(runs), noise = sqrt(mean(apply(runs, 1, var)) * (1 + 1 / ncol(runs))))
  }
  list(
    counts = counts, depths = fits[[1]]$depth,
    statistic = summarise(sapply(fits, function(fit) fit$tt)),
    p = summarise(sapply(fits, function(fit) samr.pvalues.from.perms(fit$tt, fit$ttstar)))
  )
}
resampled <- list(
  unpaired = samseq(simulate(120, two(5, 7), c(2, 6)), two(5, 7), "Two class unpaired"),
  paired = samseq(simulate(120, two(6), c(2, 6)), c(-(1:6), 1:6), "Two class paired"),
  several = samseq(simulate(120, rep(1:3, each = 4), c(2, 6)), rep(1:3, each = 4), "Multiclass")
)

versions <- lapply(c(edgeR = "edgeR", samr = "samr"), function(p) format(packageVersion(p)))
jsonlite::write_json(
  list(versions = versions, edger = cases, samseq = resampled),
  "tests/fixtures/counts.json",
  digits = I(7), auto_unbox = TRUE, na = "null"
)

# A two-normal mixture, two Shapiro-Wilk tests and three KS distances, with no bootstrap.
# Timed on a twentieth of the genes, scaled up, and halved as if on two cores.
suppressPackageStartupMessages(library(mclust))
values <- as.matrix(data.table::fread(commandArgs(trailingOnly = TRUE)[1]), rownames = 1)
timed <- seq_len(nrow(values) / 20)

distance <- function(p) max(seq_along(p) / length(p) - p, p - (seq_along(p) - 1) / length(p))

classify <- function(x) {
  Mclust(x, G = 2, modelNames = "E", verbose = FALSE)
  x <- sort(x)
  shapiro.test(x)
  distance(pcauchy(x, median(x), IQR(x) / 2))
  if (x[1] <= 0) return()
  shapiro.test(log(x))
  gap <- log(mean(x)) - mean(log(x))
  shape <- uniroot(function(k) log(k) - digamma(k) - gap, c(1e-3, 1e7))$root
  distance(pgamma(x, shape, scale = mean(x) / shape))
  distance(1 - (x[1] / x)^(length(x) / sum(log(x / x[1]))))
}

seconds <- system.time(for (gene in timed) classify(values[gene, ]))[["elapsed"]]
cat(seconds * nrow(values) / length(timed) / 2, "\n")

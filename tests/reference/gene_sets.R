# Writes tests/fixtures/gene_sets.json. Needs GSA, limma, edgeR and GSVA.
suppressPackageStartupMessages({
  library(GSA)
  library(edgeR)
  library(GSVA)
})
set.seed(6)
genes <- 300
samples <- 12
ids <- paste0("g", 1:genes)
group <- rep(0:1, 6)
pair <- factor(rep(1:6, each = 2))
age <- round(runif(samples, 30, 80), 1)
sets <- c(list(1:20, 15:45, 41:60), lapply(1:9, function(set) sort(sample(genes, 12 + 4 * set))))
named <- setNames(lapply(sets, function(set) ids[set]), paste0("set", seq_along(sets)))

signal <- matrix(rnorm(genes * samples), genes) * sqrt(5 / rchisq(genes, 5))
signal[1:20, ] <- signal[1:20, ] + outer(rep(1, 20), group)
signal[41:60, ] <- signal[41:60, ] + outer(rep(1, 20), rnorm(samples) - 1.5 * group)
values <- round(8 + signal, 2)
means <- 2^(runif(genes, 2, 10) + signal / 3) * rep(runif(samples, 0.6, 1.6), each = genes)
counts <- matrix(rnbinom(length(means), mu = means, size = 20), genes)
dimnames(values) <- dimnames(counts) <- list(ids, paste0("s", 1:samples))

gsa <- function(method, basis, y = group + 1, type = "Two class unpaired") {
  GSA.func(values, y, named, ids, method = method, resp.type = type, s0 = 0,
           restand.basis = basis)$scores
}
tested <- function(y, design, ...) camera(y, sets, design, sort = FALSE, ...)
plain <- model.matrix(~group)
paired <- model.matrix(~ pair + age + group)
weighted <- voom(calcNormFactors(DGEList(counts)), paired)
estimated <- tested(values, plain, inter.gene.cor = NA)

jsonlite::write_json(list(
  values = unname(values), counts = unname(counts), age = age, sets = sets,
  gsa = list(
    mean = list(catalogue = gsa("mean", "catalog"), genes = gsa("mean", "data")),
    maxmean = list(catalogue = gsa("maxmean", "catalog"), genes = gsa("maxmean", "data"))
  ),
  gsa_paired = gsa("maxmean", "catalog", as.integer(pair) * (2 * group - 1), "Two class paired"),
  camera = tested(values, plain)$PValue,
  camera_up = tested(values, plain)$Direction == "Up",
  camera_paired = tested(values, paired)$PValue,
  camera_voom = tested(weighted, paired)$PValue,
  camera_estimated = estimated$PValue,
  correlation = estimated$Correlation,
  gsva = round(unname(gsva(values, named, verbose = FALSE)), 5)
), "tests/fixtures/gene_sets.json", digits = NA, auto_unbox = TRUE)

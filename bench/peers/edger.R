# edgeR's quasi-likelihood test with five coefficients, on 3,000 genes and scaled up to all.
paths <- commandArgs(trailingOnly = TRUE)
counts <- as.matrix(data.table::fread(paths[1]), rownames = 1)
design <- model.matrix(~ site + age + group, read.csv(paths[2]))
suppressPackageStartupMessages(library(edgeR))
part <- head(counts, 3000)
seconds <- system.time({
  data <- estimateDisp(calcNormFactors(DGEList(part)), design)
  topTags(glmQLFTest(glmQLFit(data, design)), n = Inf)
})[["elapsed"]]
cat("\n", seconds * nrow(counts) / nrow(part), "\n")

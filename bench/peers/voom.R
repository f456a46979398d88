# TMM, voom and the moderated t, with 5 coefficients: the group, three sites and age.
paths <- commandArgs(trailingOnly = TRUE)
counts <- as.matrix(data.table::fread(paths[1]), rownames = 1)
design <- model.matrix(~ site + age + group, read.csv(paths[2]))
suppressPackageStartupMessages(library(edgeR))
time <- system.time({
  weighted <- voom(calcNormFactors(DGEList(counts)), design)
  topTable(eBayes(lmFit(weighted, design)), ncol(design), Inf)
})
cat("\n", time[["elapsed"]], "\n")

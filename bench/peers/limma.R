# limma's moderated t, with 8 coefficients: the group, six batches and age.
paths <- commandArgs(trailingOnly = TRUE)
values <- as.matrix(data.table::fread(paths[1]), rownames = 1)
design <- model.matrix(~ batch + age + group, read.csv(paths[2]))
suppressPackageStartupMessages(library(limma))
time <- system.time(topTable(eBayes(lmFit(values, design)), ncol(design), Inf))
cat("\n", time[["elapsed"]], "\n")

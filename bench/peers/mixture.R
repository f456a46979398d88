# Mclust on all genes, with the same six covariance models and 1 to 9 groups.
suppressPackageStartupMessages(library(mclust))
values <- t(as.matrix(data.table::fread(commandArgs(trailingOnly = TRUE)[1]), rownames = 1))
models <- c("EII", "VII", "EEI", "VVI", "EEE", "VVV")

cat(system.time(Mclust(values, G = 1:9, modelNames = models, verbose = FALSE))[["elapsed"]], "\n")

# sva's ComBat, parametric, with no covariates.
paths <- commandArgs(trailingOnly = TRUE)
values <- as.matrix(data.table::fread(paths[1]), rownames = 1)
batch <- read.csv(paths[2])$batch
suppressPackageStartupMessages(library(sva))
cat("\n", system.time(suppressMessages(ComBat(values, batch)))[["elapsed"]], "\n")

# One skew-t fit by sn's own optimiser. selm, its usual front end, adds slow standard errors.
suppressPackageStartupMessages(library(sn))
values <- t(as.matrix(data.table::fread(commandArgs(trailingOnly = TRUE)[1]), rownames = 1))

cat(system.time(mst.mple(y = values))[["elapsed"]], "\n")

# data.table's fread on two threads: the median of three reads.
library(data.table)
path <- commandArgs(trailingOnly = TRUE)[1]
seconds <- replicate(3, system.time(fread(path, nThread = 2))[["elapsed"]])
cat(median(seconds), "\n")

# GSA's maxmean with 1,000 permutations, on one core.
paths <- commandArgs(trailingOnly = TRUE)
values <- as.matrix(data.table::fread(paths[1]), rownames = 1)
group <- as.integer(factor(read.csv(paths[2])$group))
sets <- lapply(strsplit(readLines(paths[3]), "\t"), function(fields) fields[-(1:2)])
seconds <- system.time(capture.output(GSA::GSA(
  values, group, sets, rownames(values),
  method = "maxmean", resp.type = "Two class unpaired", s0 = 0, nperms = 1000
)))
cat("\n", seconds[["elapsed"]], "\n")

# Genes clustered by correlation, with average linkage.
values <- as.matrix(data.table::fread(commandArgs(trailingOnly = TRUE)[1]), rownames = 1)
cat(system.time(fastcluster::hclust(as.dist(1 - cor(t(values))), "average"))[["elapsed"]], "\n")

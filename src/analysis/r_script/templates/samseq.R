reads <- counts[, colnames(dge)[columns]]
reads <- reads[which(rowSums(reads) > 0), ] # A gene with a missing count is not tested.
# samr has no argument for the depths, so its estimate is replaced by the normalised library sizes.
depths <- with(dge$samples, lib.size * norm.factors)[columns]
assignInNamespace("samr.estimate.depth", function(x) depths / mean(depths), "samr")
progress <- capture.output(
  fit <- samr(list(x = reads, y = labels), kind, "seq", nperms = 500, random.seed = 1)
)
results <- data.frame(
  gene = rownames(reads), statistic = fit$tt,
  p_value = pmin(samr.pvalues.from.perms(fit$tt, fit$ttstar), 1)
)

results <- data.frame(
  gene = rownames(x), log2_fold_change = fit$coefficients[, 1], statistic = fit$t[, 1],
  p_value = fit$p.value[, 1]
)

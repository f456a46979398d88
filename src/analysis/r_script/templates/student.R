fit <- lmFit(x, design)
change <- fit$coefficients[, tested]
statistic <- ifelse(fit$sigma > 1e-10, change / fit$stdev.unscaled[, tested] / fit$sigma, NA)
results <- data.frame(
  gene = rownames(x), log2_fold_change = change, statistic,
  p_value = 2 * pt(-abs(statistic), fit$df.residual)
)

fit <- lmFit(x, design)
z <- fit$coefficients[, tested] / fit$stdev.unscaled[, tested] / fit$sigma
if (as_normal_deviates) z <- zscoreT(z, fit$df.residual)
restandardised <- function(scores) {
  (vapply(sets, function(set) mean(scores[set]), 0) - mean(scores[basis])) / sd(scores[basis])
}

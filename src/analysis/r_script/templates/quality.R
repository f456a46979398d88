correlations <- suppressWarnings(cor(x, use = "pairwise.complete.obs"))
diag(correlations) <- NA
highest <- function(r) if (all(is.na(r))) NA else max(r, na.rm = TRUE)
results <- data.frame(
  sample = colnames(x), missing = colSums(is.na(x)), median = apply(x, 2, median, na.rm = TRUE),
  interquartile_range = apply(x, 2, IQR, na.rm = TRUE),
  median_correlation = apply(correlations, 2, median, na.rm = TRUE),
  closest_correlation = apply(correlations, 2, highest)
)

normality <- function(y) if (length(y) > 5000) NA else shapiro.test(y)$p.value
bimodality <- function(y) {
  fit <- if (length(y) >= 8) Mclust(y, G = 2, modelNames = "E", verbose = FALSE)$parameters
  if (is.null(fit)) NA else sqrt(prod(fit$pro) / fit$variance$sigmasq) * abs(diff(fit$mean))
}
set.seed(1)
results <- by_gene(c("p_normal", "p_lognormal", "bimodality_index"), function(y, row) {
  y <- y[!is.na(y)]
  c(normality(y), if (min(y) > 0) normality(log(y)) else NA, bimodality(y))
})

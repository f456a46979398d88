# Skew-t densities and fits from sn, BIC tables from mclust, and Mardia's tests by their definition.
suppressPackageStartupMessages({
  library(sn)
  library(mclust)
})
set.seed(8)

skewed <- function(p, length, nu) {
  alpha <- rnorm(p)
  spread <- runif(p, 0.5, 2)
  correlation <- toeplitz(0.5^(seq_len(p) - 1))
  alpha <- alpha * length / sqrt(drop(alpha %*% correlation %*% alpha))
  list(xi = rnorm(p, 8), Omega = correlation * outer(spread, spread), alpha = alpha, nu = nu)
}
draw <- function(n, law) round(matrix(rmst(n, dp = law), n), 3)

densities <- lapply(c(0.7, 1, 4.5, 12, 200, 5000, Inf), function(nu) {
  law <- skewed(3, 4, nu)
  x <- round(matrix(rnorm(60, law$xi, rep(c(0.3, 1, 2, 6), each = 15)), ncol = 3, byrow = TRUE), 3)
  c(law[1:3], list(nu = nu, x = t(x), log_density = dmst(x, dp = law, log = TRUE)))
})

fit <- function(n, p, length, nu) {
  x <- draw(n, skewed(p, length, nu))
  z <- scale(x, scale = FALSE)
  inner <- z %*% solve(crossprod(z) / n, t(z))
  list(
    x = t(x), skew_t = mst.mple(y = x)$logL,
    # sn's optimiser can stop with an error on heavy tails.
    skew_normal = tryCatch(msn.mle(y = x)$logL, error = function(e) NA),
    mardia = c(mean(inner^3), mean(diag(inner)^2))
  )
}
fits <- list(fit(200, 2, 3, 5), fit(150, 3, 5, 3), fit(200, 5, 4, 10), fit(120, 2, 0, Inf), fit(50, 3, 8, 8))

mixture <- function(x) {
  models <- if (ncol(x) == 1) c("E", "V") else c("EII", "VII", "EEI", "VVI", "EEE", "VVV")
  found <- Mclust(x, G = 1:6, modelNames = models, verbose = FALSE)
  list(x = t(x), bic = matrix(found$BIC, 6), groups = found$G, labels = found$classification)
}
grouped <- function(sizes, p) {
  one <- function(n) sweep(matrix(rnorm(n * p), n) %*% matrix(rnorm(p * p, 0, 0.6), p), 2, rnorm(p, 8, 3), "+")
  round(do.call(rbind, lapply(sizes, one)), 3)
}
mixtures <- list(
  mixture(grouped(c(90, 60, 40), 3)), mixture(grouped(c(70, 80), 2)),
  mixture(draw(200, skewed(4, 5, 6))), mixture(matrix(round(c(rnorm(90), rnorm(50, 5, 1.5)), 3)))
)

jsonlite::write_json(list(
  versions = sapply(c("sn", "mclust"), function(name) format(packageVersion(name)), simplify = FALSE),
  densities = densities, fits = fits, mixtures = mixtures
), "tests/fixtures/projection.json", auto_unbox = TRUE, digits = NA, na = "null")

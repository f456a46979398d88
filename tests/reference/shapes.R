# Shapiro-Wilk tests, mixtures (mclust), fits (MASS), distances and a Box-Cox sweep.
suppressMessages(library(mclust))
set.seed(2)

draw <- list(
  normal = function(n) rnorm(n, 8, 0.5),
  lognormal = function(n) rlnorm(n, 1.5, 0.5),
  cauchy = function(n) rcauchy(n, 50, 0.1),
  small_gamma = function(n) rgamma(n, 0.7) + 1e-3,
  gamma = function(n) rgamma(n, 11),
  pareto = function(n) 3 * runif(n)^(-1 / 6),
  rounded = function(n) round(rnorm(n, 5, 0.4), 1),
  modes = function(n) rnorm(n, 6 + 2.5 * (runif(n) < 0.3), 0.5),
  rare_mode = function(n) rnorm(n, 5 + 4 * (runif(n) < 0.1), 0.6),
  on_off = function(n) ifelse(runif(n) < 0.6, 0, rnorm(n, 6))
)

distance <- function(x, ...) unname(suppressWarnings(ks.test(x, ...))$statistic)

describe <- function(x) {
  gene <- list(values = x, p_normal = shapiro.test(x)$p.value)
  if (min(x) > 0) gene$p_lognormal <- shapiro.test(log(x))$p.value
  if (length(x) < 20) return(gene)
  two <- Mclust(x, G = 2, modelNames = "E", verbose = FALSE)$parameters
  gene$index <- unname(sqrt(prod(two$pro) / two$variance$sigmasq) * abs(diff(two$mean)))
  spread <- function(x) sqrt(mean((x - mean(x))^2))
  gene$distances <- distance(x, "pcauchy", median(x), IQR(x) / 2)
  gene$log_likelihoods <- sum(dnorm(x, mean(x), spread(x), log = TRUE))
  if (min(x) <= 0) return(gene)
  shape <- MASS::gamma.shape(glm(x ~ 1, family = Gamma), it.lim = 50, eps.max = 1e-9)$alpha
  index <- 1 / mean(log(x / min(x)))
  gene$distances <- c(gene$distances, distance(x, "pgamma", shape, shape / mean(x)),
                      distance(log(x / min(x)), "pexp", index))
  gene$log_likelihoods <- c(
    gene$log_likelihoods,
    sum(dlnorm(x, mean(log(x)), spread(log(x)), log = TRUE)),
    sum(dcauchy(x, median(x), IQR(x) / 2, log = TRUE)),
    sum(dgamma(x, shape, shape / mean(x), log = TRUE)),
    sum(dexp(log(x / min(x)), index, log = TRUE) - log(x))
  )
  gene
}

samples <- c(lapply(c(3:7, 11, 12), draw$lognormal), lapply(draw, function(f) f(41)),
             lapply(draw, function(f) f(150)), list(draw$modes(550), draw$normal(550)))
genes <- lapply(unname(samples), function(x) describe(signif(x, 5)))

# Values that the test can rebuild, so that the largest sample need not be stored.
long <- function(n) rowSums(sapply(c(2, 3, 5, 7, 11, 13), function(k) (1:n * sqrt(k)) %% 1))

swept <- signif(draw$gamma(60), 5)
transform <- function(x, lambda) if (lambda == 0) log(x) else (x / 10)^lambda / lambda

grid <- expand.grid(p = c(1e-5, 0.01, 0.3, 0.5, 0.9, 0.99999), shape = c(0.1, 1, 9.9, 10, 300, 1e7))

jsonlite::write_json(list(
  versions = list(R = R.version.string, mclust = format(packageVersion("mclust")),
                  MASS = format(packageVersion("MASS"))),
  genes = genes,
  p_of_5000 = shapiro.test(long(5000))$p.value,
  distance_of_6000 = distance(long(6000), "pnorm", mean(long(6000)), sd(long(6000)) * sqrt(5999 / 6000)),
  swept = swept,
  sweep = sapply(-10:10, function(lambda) shapiro.test(transform(swept, lambda))$p.value),
  gamma = list(p = grid$p, shape = grid$shape, x = qgamma(grid$p, grid$shape, grid$shape))
), "tests/fixtures/shapes.json", digits = NA, auto_unbox = TRUE)

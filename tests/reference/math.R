# Tail probabilities, special functions, order statistics and adjusted p-values from base R.
set.seed(1)
z <- c(-8, -1, 0, 0.3, 1.96, 5, 12, 30)
p <- c(1e-300, 1e-20, 1e-4, 0.025, 0.5, 0.7, 0.999999)
student <- expand.grid(t = c(0, 1e-7, -0.5, 1.7, -4, 30), df = c(0.4, 1, 4.5, 60, 3e3, 9e4, 2e5, 1e9))
chi <- expand.grid(x = c(0, 1e-9, 0.5, 3.84, 40, 900), df = c(1, 2, 7.5, 300))
x <- c(1e-4, 0.2, 1, 2.5, 14.9, 80, 1e6)
values <- round(rnorm(23), 1)
tests <- c(runif(12)^3, NA, 0.02, 0.02, 1, 0)
overlaps <- c(0, 1, 3, 20, 80, 81)
centred <- values - mean(values)

jsonlite::write_json(list(
  versions = list(R = R.version.string),
  z = z, normal_upper = pnorm(z, lower.tail = FALSE),
  p = p, normal_quantile = qnorm(p),
  t = student$t, t_df = student$df, t_two_sided = 2 * pt(-abs(student$t), student$df),
  chi = chi$x, chi_df = chi$df, chi_square_upper = pchisq(chi$x, chi$df, lower.tail = FALSE),
  overlaps = overlaps, hypergeometric = phyper(overlaps - 1, 80, 14920, 300, lower.tail = FALSE),
  x = x, ln_gamma = lgamma(x), digamma = digamma(x), trigamma = trigamma(x),
  values = values, ranks = rank(values), quantiles = unname(quantile(values, 0:10 / 10)),
  medians = c(median(values), median(values[-1])),
  moments = c(sum(values), mean(values), var(values), sum(values * rev(values)),
              mean(centred^3) / mean(centred^2)^1.5, mean(centred^4) / mean(centred^2)^2 - 3),
  tests = tests, adjusted = p.adjust(tests, "BH")
), "tests/fixtures/math.json", digits = NA, na = "null", auto_unbox = TRUE)

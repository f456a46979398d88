# Writes tests/fixtures/survival.json from R's survival package. Run from the project's root.
library(survival)
set.seed(7)
n <- 120
genes <- round(rbind(
  matrix(rnorm(4 * n, 8), 4),
  matrix(4 + rgamma(2 * n, 2), 2),
  6 + rnorm(n) + 4 * (runif(n) < 0.3),
  round(rnorm(n, 7), 1),
  pmax(rnorm(n, -0.2), 0),
  replace(rnorm(n, 9), sample(n, 15), NA)
), 4)
age <- round(rnorm(n, 60, 10))
stage <- sample(c("I", "II", "III"), n, replace = TRUE)
centre <- sample(c("east", "north", "west"), n, replace = TRUE)
risk <- 0.7 * (genes[1, ] - 8) - 0.3 * genes[5, ] + 0.03 * age + 0.6 * (stage == "III")
# Whole months, so that most times are tied and some are zero.
death <- floor(rexp(n, exp(risk) / 30))
lost <- floor(runif(n, 0, 70))
time <- pmin(death, lost)
event <- as.integer(death <= lost)
age[c(3, 40, 77)] <- NA
outcome <- Surv(time, event)
exact <- coxph.control(eps = 1e-11, toler.chol = 1e-13, iter.max = 50)

by_gene <- function(f) as.data.frame(t(apply(genes, 1, f)))

compare <- function(group) {
  test <- survdiff(outcome ~ group)
  fit <- summary(coxph(outcome ~ group, control = exact))$conf.int
  c(chisq = test$chisq, p_chisq = pchisq(test$chisq, 1, lower.tail = FALSE), expected = test$exp[2],
    hazard_ratio = fit[1], hazard_ratio_low = fit[3], hazard_ratio_high = fit[4])
}
at <- function(x, p) quantile(x, p, na.rm = TRUE, names = FALSE)

# The cut whose martingale residuals have the largest standardised sum.
best_cut <- function(x) {
  kept <- !is.na(x)
  scores <- residuals(coxph(outcome[kept] ~ 1, ties = "breslow"))
  x <- x[kept]
  z <- sapply(x, function(cut) {
    size <- sum(x <= cut)
    if (min(size, length(x) - size) < 0.1 * length(x) - 1e-9) return(0)
    abs(sum(scores[x <= cut])) / sqrt(size * (length(x) - size))
  })
  x[which.max(z)]
}

# The D-index is the coefficient of the scaled normal scores of the risk, averaged over ties.
describe <- function(fit, kept, strata_of) {
  risk <- fit$linear.predictors
  rankits <- qnorm((rank(risk, ties.method = "first") - 3 / 8) / (length(risk) + 1 / 4))
  scores <- ave(rankits, risk) / sqrt(8 / pi)
  row <- coef(summary(fit))["x", ]
  c(coefficient = row[[1]], standard_error = row[[3]], p_value = row[[5]],
    concordance = fit$concordance[["concordance"]],
    d_index = coef(coxph(outcome[kept] ~ scores + strata(strata_of[kept]), control = exact))[[1]])
}

curves <- survfit(outcome ~ stage)
steps <- summary(curves)
medians <- summary(curves)$table
landmark <- summary(curves, times = 24)
stages <- survdiff(outcome ~ stage)

g1 <- genes[1, ]
g5 <- genes[5, ]
model <- function(formula) {
  fit <- coxph(formula, control = exact)
  check <- cox.zph(fit)$table
  list(coefficient = unname(coef(fit)), standard_error = unname(sqrt(diag(vcov(fit)))),
       log_likelihood = fit$loglik[2], concordance = fit$concordance[["concordance"]],
       concordance_error = fit$concordance[["std"]], risk = fit$linear.predictors,
       check = list(chisq = unname(check[, 1]), df = unname(check[, 2]), p_value = unname(check[, 3])))
}

jsonlite::write_json(list(
  genes = genes, time = time, event = event, age = age, stage = stage, centre = centre,
  median = by_gene(function(x) compare(x > at(x, 0.5))),
  symmetric = by_gene(function(x) compare(x <= at(x, 0.1) | x > at(x, 0.9))),
  best = by_gene(function(x) c(cut = best_cut(x), compare(x > best_cut(x)))),
  cox = by_gene(function(x) describe(coxph(outcome ~ x, control = exact), !is.na(x), rep(1, n))),
  adjusted = by_gene(function(x) {
    describe(coxph(outcome ~ age + stage + x + strata(centre), control = exact), !is.na(x + age), centre)
  }),
  steps = list(time = steps$time, at_risk = steps$n.risk, events = steps$n.event,
               survival = steps$surv, survival_low = steps$lower, survival_high = steps$upper),
  groups = list(
    median = unname(medians[, "median"]), median_low = unname(medians[, "0.95LCL"]),
    median_high = unname(medians[, "0.95UCL"]), survival = landmark$surv,
    survival_low = landmark$lower, survival_high = landmark$upper, expected = stages$exp,
    hazard_ratio = unname(c(1, exp(coef(coxph(outcome ~ stage, control = exact))))),
    median_follow_up = unname(summary(survfit(Surv(time, 1 - event) ~ stage))$table[, "median"])
  ),
  stages_chisq = stages$chisq,
  model = model(outcome ~ age + stage + g1 + g5),
  stratified_model = model(outcome ~ age + stage + g1 + g5 + strata(centre))
), "tests/fixtures/survival.json", digits = 11, auto_unbox = TRUE, dataframe = "columns", na = "null")

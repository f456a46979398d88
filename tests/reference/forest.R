# Held-out concordance of ranger and randomForestSRC, each on its own default settings.
library(survival)
set.seed(4)

simulate <- function(patients, genes, log_hazard) {
  shared <- rnorm(patients)
  x <- round(matrix(rnorm(patients * genes), patients) + 0.4 * shared, 1)
  colnames(x) <- paste0("g", seq_len(genes))
  death <- rexp(patients, exp(log_hazard(x)) / 20)
  exit <- runif(patients, 0, 70)
  data.frame(time = ceiling(pmin(death, exit)), event = as.integer(death <= exit), x)
}

compare <- function(cohort, splits = 20) {
  held_out <- replicate(splits, sort(sample(nrow(cohort), nrow(cohort) / 3)), simplify = FALSE)
  scores <- sapply(held_out, function(rows) {
    train <- cohort[-rows, ]
    test <- cohort[rows, ]
    score <- function(risk) concordance(Surv(time, event) ~ risk, test, reverse = TRUE)$concordance
    by_ranger <- ranger::ranger(Surv(time, event) ~ ., train, num.trees = 300, num.threads = 1)
    by_rfsrc <- randomForestSRC::rfsrc(Surv(time, event) ~ ., train, ntree = 300)
    c(score(rowSums(predict(by_ranger, test)$chf)), score(predict(by_rfsrc, test)$predicted))
  })
  list(
    time = cohort$time, event = cohort$event, values = t(as.matrix(cohort[-(1:2)])),
    held_out = lapply(held_out, `-`, 1), ranger = mean(scores[1, ]), rfsrc = mean(scores[2, ])
  )
}

options(rf.cores = 1)
packages <- c("ranger", "randomForestSRC", "survival")
jsonlite::write_json(list(
  versions = sapply(packages, function(name) format(packageVersion(name)), simplify = FALSE),
  cohorts = list(
    linear = compare(simulate(150, 20, function(x) 0.7 * x[, 1] - 0.6 * x[, 2] + 0.4 * x[, 3])),
    tails = compare(simulate(240, 12, function(x) {
      1.3 * (abs(x[, 1]) > 1) + 1.5 * (x[, 2] > 0 & x[, 3] > 0) - 1
    }))
  )
), "tests/fixtures/forest.json", auto_unbox = TRUE, digits = 6)

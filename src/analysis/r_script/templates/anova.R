results <- by_gene(c("statistic", "p_value"), function(y, row) {
  full <- lm(y ~ 0 + design)
  stopifnot(sigma(full) > 1e-10)
  test <- anova(lm(y ~ 0 + design[, -tested]), full)
  c(test$F[2], test$`Pr(>F)`[2])
})

fit <- coxph(formula, samples)
print(fit)
estimates <- coef(summary(fit))
intervals <- exp(confint(fit) * units)
results <- data.frame(
  term = rep(variables, lengths(fit$assign)), hazard_ratio = exp(coef(fit) * units),
  hazard_ratio_low = intervals[, 1], hazard_ratio_high = intervals[, 2], coefficient = coef(fit),
  standard_error = estimates[, "se(coef)"], p_value = estimates[, "Pr(>|z|)"]
)

# The check of proportional hazards.
check <- cox.zph(fit)$table
hazards_check <- data.frame(
  variable = c(variables, "Whole model")[c(names(fit$assign), "GLOBAL") %in% rownames(check)],
  chisq = check[, "chisq"], p_value = check[, "p"]
)

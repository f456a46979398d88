test <- survdiff(Surv(time, event) ~ group, samples)
p_chisq <- pchisq(test$chisq, sum(test$exp > 0) - 1, lower.tail = FALSE)
log_rank <- data.frame(of = "all", chisq = test$chisq, p_chisq)
fit <- coxph(Surv(time, event) ~ group, samples)
results$expected <- test$exp
results$hazard_ratio <- c(1, exp(coef(fit)))
results$hazard_ratio_low <- c(NA, exp(confint(fit)[, 1]))
results$hazard_ratio_high <- c(NA, exp(confint(fit)[, 2]))
